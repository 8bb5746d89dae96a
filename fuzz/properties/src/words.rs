//! Changes text a word or a line at a time, which leaves far more of it readable than changing bytes does.

use std::hash::{DefaultHasher, Hash, Hasher};

/// Each row has words that may stand for one another.
const KINDS: &[&str] = &[
    "i1 i2 i7 i8 i16 i24 i32 i33 i48 i64 i65 i96 i128 i256 i1000 half bfloat float double fp128 ptr void label token",
    "f16 f32 f64 bf16 i1 i8 i16 i32 i64 i128 v2f16 v2i16 v2f32 v3i32 v4f32 v4i32 p0 p1 p3 p5",
    "0 1 2 3 4 5 6 7 8 9 15 16 17 31 32 33 63 64 65 255 256 1024 4096 65535 65536 2147483647 4294967295 -1 -2147483648",
    "9223372036854775807 18446744073709551615 0 1 poison undef zeroinitializer null true false 0.0 1.0 -0.0 0xH7C00",
    "add sub mul udiv sdiv urem srem shl lshr ashr and or xor xchg nand max min umax umin uinc_wrap udec_wrap",
    "fadd fsub fmul fdiv frem fmax fmin",
    "trunc zext sext fptrunc fpext fptoui fptosi uitofp sitofp ptrtoint inttoptr bitcast addrspacecast",
    "eq ne ugt uge ult ule sgt sge slt sle oeq one ogt olt ord uno une",
    "unordered monotonic acquire release acq_rel seq_cst volatile atomic",
    "amdgpu_kernel amdgpu_gfx amdgpu_cs amdgpu_ps fastcc internal private weak external linkonce_odr hidden",
    "inreg signext zeroext noalias readonly noundef nonnull returned",
];

/// Numbers below a bound, decided by a seed.
pub(crate) fn dice(seed: impl Hash) -> impl FnMut(usize) -> usize {
    let mut hasher = DefaultHasher::new();
    seed.hash(&mut hasher);
    move |bound| {
        hasher.write_u8(0);
        hasher.finish() as usize % bound
    }
}

/// The text with one word replaced, in one place or in all, or with one line dropped or repeated.
pub fn mutate_words(text: &str, seed: u64) -> String {
    let mut below = dice(seed);
    let is_letter = |it: char| it.is_alphanumeric() || "%@#!_-".contains(it);
    let mut pieces: Vec<&str> = text.split_inclusive(|it| !is_letter(it)).collect();
    let word = |piece| str::trim_end_matches(piece, |it| !is_letter(it));
    if pieces.is_empty() || below(8) == 0 {
        pieces = text.split_inclusive('\n').chain([""]).collect();
        let [from, to] = [0; 2].map(|_| below(pieces.len()));
        match below(2) {
            0 => pieces.insert(to, pieces[from]),
            _ => pieces[from] = "",
        }
        return pieces.concat();
    }
    let (at, is_everywhere) = (below(pieces.len()), below(2) == 0);
    let old = word(pieces[at]);
    let kin = KINDS.iter().filter(|row| row.split(' ').any(|it| it == old)).flat_map(|row| row.split(' '));
    let mut choices: Vec<&str> = kin.collect();
    if choices.is_empty() {
        choices.extend(pieces.iter().map(|piece| word(piece)).filter(|it| it.chars().next() == old.chars().next()));
    }
    let new = choices[below(choices.len())];
    let rewritten = pieces.iter().enumerate().flat_map(|(index, &piece)| {
        let is_chosen = index == at || is_everywhere && word(piece) == old;
        if is_chosen { [new, &piece[old.len()..]] } else { [piece, ""] }
    });
    rewritten.collect()
}
