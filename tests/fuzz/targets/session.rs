#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| _ = moriarty::fuzz::session::check(input));
