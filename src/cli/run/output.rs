//! Follows one of a command's streams, keeping only its last line.

use std::{cell::RefCell, fs::File, io::Write, rc::Rc};

use tokio::{
    io::{AsyncRead, AsyncReadExt},
    task::{JoinHandle, spawn_local},
};

/// Room for the most metrics that a trial may have. The start of a longer line is no result.
const LONGEST_LINE: usize = 1 << 20;

#[derive(Default)]
struct Tail {
    /// The last whole line that is not blank, and what has come since.
    last: Vec<u8>,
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
        if !self.partial.trim_ascii().is_empty() {
            std::mem::swap(&mut self.last, &mut self.partial);
        }
        self.partial.clear();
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

    pub fn last_line(&self) -> String {
        self.reader.abort();
        let mut tail = self.tail.borrow_mut();
        tail.end_line();
        let cut = if tail.last.len() == LONGEST_LINE { "..." } else { "" };
        format!("{}{cut}", String::from_utf8_lossy(&tail.last).trim())
    }
}
