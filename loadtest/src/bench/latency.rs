//! Latency from a move to its opponent as the rate grows, and its plot.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Serialize;
use serde_json::{Value, json};

use super::load::load_fresh;
use crate::recorder::TO_OPPONENT;

const RATES: [u32; 8] = [500, 1000, 2000, 4000, 6000, 8000, 10_000, 12_000];
/// The powers of ten, in milliseconds, that the plot spans.
const DECADES: std::ops::RangeInclusive<i32> = -1..=4;

#[derive(Serialize)]
struct Step {
    offered: u32,
    reached: u64,
    p50_ms: f64,
    p99_ms: f64,
}

pub async fn measure(plot: Option<&Path>) -> Result<Value> {
    let mut steps = Vec::new();
    for offered in RATES {
        let report = load_fresh(&format!("live --users 1000 --time 4s --rate {offered}")).await?;
        let timing = report.timing(TO_OPPONENT);
        let reached = (timing.count as f64 / report.seconds) as u64;
        let (p50_ms, p99_ms) = (timing.p50_ms, timing.p99_ms);
        println!(
            "{reached:5} of {offered:5} moves a second: p50 {p50_ms:.2} ms, p99 {p99_ms:.2} ms"
        );
        steps.push(Step { offered, reached, p50_ms, p99_ms });
    }
    if let Some(path) = plot {
        fs::write(path, draw(&steps)?)
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(json!({ "steps": steps }))
}

fn draw(steps: &[Step]) -> Result<String> {
    let x = |rate: u32| 70 + rate / 24;
    let y = |ms: f64| {
        let power = ms.log10().clamp(f64::from(*DECADES.start()), f64::from(*DECADES.end()));
        (240.0 - power * 50.0).round()
    };
    let mut svg = String::from(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 620 340" font-family="sans-serif" font-size="12" text-anchor="middle">
<rect width="620" height="340" fill="#fff"/>
<text x="320" y="22" font-size="14">From a move to its opponent</text>
<text x="320" y="330">moves offered a second</text>
"##,
    );
    for ms in DECADES.map(|power| 10_f64.powi(power)) {
        let y = y(ms);
        writeln!(svg, r##"<path d="M70 {y}h500" stroke="#ddd"/>"##)?;
        writeln!(svg, r#"<text x="64" y="{y}" dy="4" text-anchor="end">{ms} ms</text>"#)?;
    }
    for rate in (0..=12_000).step_by(2000) {
        writeln!(svg, r#"<text x="{}" y="308">{rate}</text>"#, x(rate))?;
    }
    let series = |figure: fn(&Step) -> f64| -> Vec<_> {
        steps.iter().map(|step| (x(step.offered), y(figure(step)))).collect()
    };
    for (row, name, color, points) in [
        (58, "p99", "#c2410c", series(|step| step.p99_ms)),
        (76, "p50", "#1d4ed8", series(|step| step.p50_ms)),
    ] {
        let line: Vec<_> = points.iter().map(|(x, y)| format!("{x},{y}")).collect();
        let line = line.join(" ");
        writeln!(
            svg,
            r#"<polyline points="{line}" fill="none" stroke="{color}" stroke-width="2"/>"#
        )?;
        writeln!(svg, r#"<text x="95" y="{row}" fill="{color}">{name}</text>"#)?;
    }
    Ok(svg + "</svg>\n")
}
