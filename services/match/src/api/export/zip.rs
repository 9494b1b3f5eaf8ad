//! Turns a stream of files into the bytes of a zip, one file at a time.

use std::io::{self, Write};
use std::sync::mpsc;

use async_stream::try_stream;
use futures_util::Stream;
use hoshi_proto::Refusal;
use hoshi_proto::v1::Reason;
use hoshi_server::offload;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

/// A file's path inside the zip, and its content.
pub(super) type File = (String, Vec<u8>);

/// Hands on what is written to it. It is emptied after each file.
struct Pipe(mpsc::Sender<Vec<u8>>);

pub(super) fn zip(
    files: impl Stream<Item = Result<File, Refusal>>,
) -> impl Stream<Item = Result<Vec<u8>, Refusal>> {
    let failed = |error| Refusal::new(Reason::Internal, error);
    try_stream! {
        let (pipe, written) = mpsc::channel();
        let mut writer = ZipWriter::new_stream(Pipe(pipe));
        for await file in files {
            let (path, content) = file?;
            let add = move || {
                writer.start_file(path, SimpleFileOptions::default())?;
                writer.write_all(&content).map(|()| writer)
            };
            writer = offload(add).await?.map_err(failed)?;
            let bytes: Vec<u8> = written.try_iter().flatten().collect();
            yield bytes;
        }
        offload(move || writer.finish().map(drop).map_err(io::Error::from)).await?.map_err(failed)?;
        let bytes: Vec<u8> = written.try_iter().flatten().collect();
        yield bytes;
    }
}

impl Write for Pipe {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // Nobody receives once the caller has gone, and the zip is then of no use.
        let _ = self.0.send(bytes.to_vec());
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
