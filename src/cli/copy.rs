//! `asktell copy`.

#[derive(clap::Args)]
pub struct Copy {}

impl Copy {
    pub fn run(self) -> Result<(), super::serve::Error> {
        Err(std::io::Error::from(std::io::ErrorKind::Unsupported).into())
    }
}
