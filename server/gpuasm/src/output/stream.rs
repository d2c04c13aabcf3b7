//! Standard output and error, for which a reader that has gone away is no failure.

use std::io::{self, ErrorKind, Write};

pub struct Stream<W>(W);

pub fn stdout() -> Stream<io::Stdout> {
    Stream(io::stdout())
}

pub fn stderr() -> Stream<io::Stderr> {
    Stream(io::stderr())
}

fn unless_closed<T>(result: io::Result<T>, otherwise: T) -> io::Result<T> {
    result.or_else(|error| if error.kind() == ErrorKind::BrokenPipe { Ok(otherwise) } else { Err(error) })
}

impl<W: Write> Write for Stream<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        unless_closed(self.0.write(bytes), bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        unless_closed(self.0.flush(), ())
    }
}
