//! The many names by which a record may call a variant, such as "Mühle" or "9 Men's Morris".

use unicode_normalization::UnicodeNormalization;

use crate::any::{Rules, Variant};

/// What people call a variant besides its name and title, in the form that [`name_key`] gives.
const EVERYDAY_NAMES: [(&str, &str); 7] = [
    (
        "nine",
        "9 9mm nmm standard standard9mm classic morris mill mills millgame merels merelles merrills \
         merrels muhle muehle muhlespiel muehlespiel mølle molenspel malom młynek moara moulin \
         jeudumoulin мельница",
    ),
    ("three", "3 3mm"),
    ("six", "6 6mm"),
    ("twelve", "12 12mm"),
    ("lasker", "10 10mm ten laskers"),
    ("morabaraba", "mlabalaba umlabalaba"),
    ("russian", "onetime"),
];
/// The words that may end a variant's name, as in "Twelve Men's Morris" or "Lasker-Mühle".
const NAME_SUFFIXES: [&str; 9] = [
    "mensmorris",
    "menmorris",
    "mansmorris",
    "manmorris",
    "morris",
    "board",
    "mill",
    "muhle",
    "muehle",
];

/// A variant by our name for it, by its title, or by a name that people use.
pub fn variant_called(name: &str, rules: &Rules) -> Result<Variant, String> {
    let by_key = |key: &str| {
        let is_called = |(_, names): &&(_, &str)| names.split(' ').any(|known| known == key);
        let ours = EVERYDAY_NAMES
            .iter()
            .find(is_called)
            .map_or(key, |(ours, _)| ours);
        let titled = || {
            rules
                .variants
                .iter()
                .find(|known| name_key(known.title()) == key)
        };
        let named = rules.variant_named(ours).ok();
        named.or_else(|| titled().cloned().map(Variant::Morris))
    };
    let by_key_or_stem = |key: &str| {
        let mut stems = NAME_SUFFIXES
            .iter()
            .filter_map(|suffix| key.strip_suffix(suffix));
        by_key(key).or_else(|| stems.find_map(by_key))
    };
    rules.variant_named(name).or_else(|error| {
        let key = name_key(name);
        // A name in another script may stand beside the English one.
        let latin: String = key.chars().filter(char::is_ascii).collect();
        let found = by_key_or_stem(&key).or_else(|| by_key_or_stem(&latin));
        found.ok_or_else(|| error.to_string())
    })
}

/// The letters and digits of a name, in lower case and without accents.
fn name_key(name: &str) -> String {
    let is_kept = |c: &char| c.is_alphanumeric() && !matches!(c, 'ʼ' | 'ʻ');
    name.nfkd()
        .filter(is_kept)
        .flat_map(char::to_lowercase)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn variants_go_by_their_everyday_names() {
        let called = |name| variant_called(name, &Rules::default()).map(|ours| ours.to_string());
        for (ours, names) in [
            (
                "nine",
                "Nine Men’s Morris|Mühle|MUEHLE|Mu\u{308}hle|Mill|Merels|Mølle|standard_9mm",
            ),
            (
                "nine",
                "Morris|Nine-Man Morris|九子棋 9 Mens Morris|Мельница",
            ),
            ("twelve", "12 men's morris|twelve_mens_morris"),
            (
                "lasker",
                "Lasker Morris|lasker_morris|Lasker-Mühle|Ten Men's Morris",
            ),
            ("russian", "Russian Mill|russian_mill|One-time Mill"),
            ("chamgonu", "Cham Gonu|cham_gonu"),
            ("mulmulan", "Mul-Mulan|mul_mulan"),
            ("sesotho", "Sesotho Morabaraba"),
            ("morra", "Morra-board"),
            ("six-nofly", "SIX-nofly"),
        ] {
            for name in names.split('|') {
                assert_eq!(called(name).as_deref(), Ok(ours), "{name}");
            }
        }
        for unknown in ["Chess", "Шашки", "Windmill"] {
            assert_eq!(called(unknown), Err(format!("unknown variant '{unknown}'")));
        }
    }
}
