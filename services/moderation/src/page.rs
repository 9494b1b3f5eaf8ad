//! The moderators' page, built into the binary.

use hoshi_server::Asset;
use prost::Message;
use prost_types::field_descriptor_proto::Label;
use prost_types::{DescriptorProto, EnumDescriptorProto, FileDescriptorSet};
use serde_json::{Map, Value, json};

const ROOT: &str = "/moderation";

macro_rules! files {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../page/", $name)))),*] };
}

const FILES: &[(&str, &str)] = &files![
    "app.js",
    "board.js",
    "case.js",
    "decision.js",
    "dom.js",
    "icon.svg",
    "protobuf.js",
    "queue.js",
    "rpc.js",
    "sanction.js",
    "sla.js",
    "style.css",
    "time.js",
    "words.js"
];

/// Every file of the page, with the path that it is served at.
pub fn page() -> Vec<Asset> {
    let index = Asset {
        path: ROOT.to_owned(),
        content_type: "text/html; charset=utf-8",
        body: include_str!("../page/index.html").into(),
    };
    let schema = Asset {
        path: format!("{ROOT}/schema.js"),
        content_type: content_type("schema.js"),
        body: format!("export default {};\n", schema()).into(),
    };
    let files = FILES.iter().map(|&(name, text)| Asset {
        path: format!("{ROOT}/{name}"),
        content_type: content_type(name),
        body: text.into(),
    });
    files.chain([index, schema]).collect()
}

fn content_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    }
}

/// The API's messages and enums, from which the page reads and writes protobuf. It is made from the
/// descriptors that the server itself was built with, so the two cannot drift apart.
fn schema() -> Value {
    let files = FileDescriptorSet::decode(hoshi_proto::DESCRIPTORS).unwrap_or_default().file;
    let mut types = Map::new();
    for file in &files {
        describe(&format!(".{}", file.package()), &file.message_type, &file.enum_type, &mut types);
    }
    Value::Object(types)
}

fn describe(
    scope: &str,
    messages: &[DescriptorProto],
    enums: &[EnumDescriptorProto],
    types: &mut Map<String, Value>,
) {
    for message in messages {
        let name = format!("{scope}.{}", message.name());
        describe(&name, &message.nested_type, &message.enum_type, types);
        types.insert(name, fields(message));
    }
    for choice in enums {
        let names = choice.value.iter().map(|it| (it.number().to_string(), json!(it.name())));
        types.insert(format!("{scope}.{}", choice.name()), names.collect());
    }
}

fn fields(message: &DescriptorProto) -> Value {
    let described = message.field.iter().map(|field| {
        json!({
            "number": field.number(),
            "name": field.json_name(),
            "kind": field.r#type().as_str_name(),
            "type": field.type_name(),
            "repeated": field.label() == Label::Repeated,
            "optional": field.oneof_index.is_some(),
        })
    });
    described.collect()
}
