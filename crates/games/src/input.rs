//! A file's text, however it is compressed and encoded.

use std::io::{self, BufReader, Cursor, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

/// The longest window that zstd's `--long` makes.
const ZSTD_WINDOW_LOG: u32 = 31;

/// Goes by the first bytes, so that standard input and misnamed files work too.
pub fn decoded(mut file: Box<dyn Read + Send>) -> io::Result<impl Read + Send> {
    let mut magic = Vec::new();
    file.by_ref().take(4).read_to_end(&mut magic)?;
    let bytes = BufReader::new(Cursor::new(magic.clone()).chain(file));
    let plain: Box<dyn Read + Send> = match magic[..] {
        [0x28, 0xb5, 0x2f, 0xfd] | [0x50..=0x5f, 0x2a, 0x4d, 0x18] => {
            let mut decoder = zstd::Decoder::with_buffer(bytes)?;
            decoder.window_log_max(ZSTD_WINDOW_LOG)?;
            Box::new(decoder)
        }
        [0x1f, 0x8b, ..] => Box::new(flate2::bufread::MultiGzDecoder::new(bytes)),
        [b'P', b'K', 3, 4] | [b'B', b'Z', b'h', _] | [0xfd, b'7', b'z', b'X'] | [b'7', b'z', 0xbc, 0xaf] => {
            return Err(io::Error::other("only zstd and gzip archives are read; unpack this one, or pipe it to -"));
        }
        _ => Box::new(bytes),
    };
    Ok(DecodeReaderBytesBuilder::new().utf8_passthru(true).build(plain))
}
