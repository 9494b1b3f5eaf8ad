//! Compiles the stored formats with protox, so that building needs no `protoc`.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=proto");
    let descriptors = protox::compile(["hoshi/stored/moderation/v1/records.proto"], ["proto"])?;
    Ok(prost_build::compile_fds(descriptors)?)
}
