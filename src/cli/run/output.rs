//! Follows one of a command's streams, keeping only its last lines.

use std::{cell::RefCell, collections::VecDeque, fs::File, io::Write, rc::Rc};

use tokio::{
    io::{AsyncRead, AsyncReadExt},
    task::{JoinHandle, spawn_local},
};

/// Room for the most metrics that a trial may have. The start of a longer line is no result.
const LONGEST_LINE: usize = 1 << 20;
/// Enough to show why a run failed, or to rescue a result that was not printed last.
const LINES: usize = 5;

#[derive(Default)]
struct Tail {
    /// The last whole lines that are not blank, and what has come since.
    lines: VecDeque<Vec<u8>>,
    partial: Vec<u8>,
}

impl Tail {
    /// A carriage return ends a line too, as a progress bar means it to.
    fn extend(&mut self, bytes: &[u8]) {
        for (index, piece) in bytes.split(|byte| b"\r\n".contains(byte)).enumerate() {
            if index > 0 {
                self.end_line();
            }
            self.partial.extend(&piece[..piece.len().min(LONGEST_LINE - self.partial.len())]);
        }
    }

    fn end_line(&mut self) {
        let mut line = std::mem::take(&mut self.partial);
        if line.len() == LONGEST_LINE {
            line.extend(b"...");
        }
        self.lines.extend((!line.trim_ascii().is_empty()).then_some(line));
        self.lines.drain(..self.lines.len().saturating_sub(LINES));
    }
}

pub struct Output {
    tail: Rc<RefCell<Tail>>,
    reader: JoinHandle<()>,
}

impl Output {
    pub fn follow(stream: Option<impl AsyncRead + Unpin + 'static>, mut log: Option<File>) -> Self {
        let tail = Rc::new(RefCell::new(Tail::default()));
        let shared = tail.clone();
        let reader = spawn_local(async move {
            let (Some(mut stream), mut buffer) = (stream, vec![0; 1 << 16]) else { return };
            while let Ok(length @ 1..) = stream.read(&mut buffer).await {
                shared.borrow_mut().extend(&buffer[..length]);
                // A full disk ends the log, and not the run.
                log.take_if(|log| log.write_all(&buffer[..length]).is_err());
            }
        });
        Self { tail, reader }
    }

    pub async fn end(&mut self) {
        let _ = (&mut self.reader).await;
    }

    pub fn last_lines(&self) -> Vec<String> {
        self.reader.abort();
        let mut tail = self.tail.borrow_mut();
        tail.end_line();
        tail.lines.iter().map(|line| String::from_utf8_lossy(line).trim().into()).collect()
    }
}
