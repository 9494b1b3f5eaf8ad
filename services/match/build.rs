//! Compiles the stored formats with protox, so that building needs no `protoc`.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=proto");
    let files = ["hoshi/stored/v1/audit.proto", "hoshi/stored/v1/club.proto"];
    let descriptors = protox::compile(files, ["proto"])?;
    Ok(prost_build::compile_fds(descriptors)?)
}
