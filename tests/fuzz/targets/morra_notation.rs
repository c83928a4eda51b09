#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| _ = moriarty::fuzz::morra_notation::check(input));
