//! The API's messages as JSON. A field that is unset, or that the descriptor lacks, is left out.

use prost_reflect::{DynamicMessage, Kind, MessageDescriptor, ReflectMessage, Value};
use prost_types::{Duration, Timestamp};
use serde_json::{Value as Json, json};

const TIMESTAMP: &str = "google.protobuf.Timestamp";
const DURATION: &str = "google.protobuf.Duration";

pub fn write(message: &DynamicMessage) -> Json {
    match message.descriptor().full_name() {
        TIMESTAMP => json!(message.transcode_to::<Timestamp>().unwrap().to_string()),
        DURATION => json!(message.transcode_to::<Duration>().unwrap().to_string()),
        _ => message
            .fields()
            .map(|(field, value)| (field.name().to_owned(), write_value(&field.kind(), value)))
            .collect(),
    }
}

fn write_value(kind: &Kind, value: &Value) -> Json {
    match value {
        Value::Bool(value) => json!(value),
        Value::I32(value) => json!(value),
        Value::I64(value) => json!(value),
        Value::U32(value) => json!(value),
        Value::F64(value) => json!(value),
        Value::String(value) => json!(value),
        &Value::EnumNumber(number) => {
            let known = kind.as_enum().unwrap().get_value(number);
            known.map_or(json!(number), |value| json!(value.name()))
        }
        Value::Message(message) => write(message),
        Value::List(items) => items.iter().map(|item| write_value(kind, item)).collect(),
        other => panic!("cannot write {other:?}"),
    }
}

pub fn read(descriptor: &MessageDescriptor, json: &Json) -> DynamicMessage {
    let mut message = DynamicMessage::new(descriptor.clone());
    match descriptor.full_name() {
        TIMESTAMP => message.transcode_from(&text(json).parse::<Timestamp>().unwrap()).unwrap(),
        DURATION => message.transcode_from(&text(json).parse::<Duration>().unwrap()).unwrap(),
        owner => {
            for (name, value) in json.as_object().unwrap() {
                let field = descriptor.get_field_by_name(name);
                let field = field.unwrap_or_else(|| panic!("{owner} has no {name}"));
                message.set_field(&field, read_value(&field.kind(), value));
            }
        }
    }
    message
}

fn read_value(kind: &Kind, json: &Json) -> Value {
    match (kind, json) {
        (_, Json::Array(all)) => Value::List(all.iter().map(|one| read_value(kind, one)).collect()),
        (Kind::Bool, &Json::Bool(value)) => Value::Bool(value),
        (Kind::Int32, Json::Number(value)) => Value::I32(value.as_i64().unwrap() as i32),
        (Kind::Uint32, Json::Number(value)) => Value::U32(value.as_u64().unwrap() as u32),
        (Kind::Double, Json::Number(value)) => Value::F64(value.as_f64().unwrap()),
        (Kind::String, Json::String(value)) => Value::String(value.clone()),
        (Kind::Enum(values), Json::String(name)) => {
            Value::EnumNumber(values.get_value_by_name(name).unwrap().number())
        }
        (Kind::Message(descriptor), _) => Value::Message(read(descriptor, json)),
        _ => panic!("cannot read {json} as {kind:?}"),
    }
}

#[track_caller]
pub fn text(json: &Json) -> &str {
    json.as_str().unwrap_or_else(|| panic!("{json} is not text"))
}

/// An empty list is left out of its message, and so is null.
pub fn items(json: &Json) -> &[Json] {
    json.as_array().map_or(&[], Vec::as_slice)
}
