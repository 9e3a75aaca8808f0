//! Compiles `proto/` in Rust, so that building needs no `protoc`, and links the LAPACK back end.

use std::{env, error::Error, fs, path::Path};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=proto");
    println!("cargo::rerun-if-changed=migrations");

    // ndarray-linalg's own way to find OpenBLAS compiles a downloader and a TLS library first.
    #[cfg(feature = "lapack")]
    pkg_config::probe_library("openblas")?;

    let mut compiler = protox::Compiler::new(["proto"])?;
    // Source info carries the comments, which reflection shows to grpcurl.
    compiler.include_source_info(true).include_imports(true).open_file("asktell/v1/optimizer.proto")?;
    fs::write(Path::new(&env::var("OUT_DIR")?).join("descriptors.bin"), compiler.encode_file_descriptor_set())?;

    // Ordered maps give equal requests equal bytes, which request ids rely on.
    tonic_prost_build::configure().btree_map(".").compile_fds(compiler.file_descriptor_set())?;
    Ok(())
}
