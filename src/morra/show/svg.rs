//! A board drawn as a target, to print and play on.

use std::f64::consts::PI;

use crate::morra::rules::{Board, Place};
use crate::text::one_line;

/// Lengths are millimetres on a sheet that fits both A4 and US Letter.
const WIDTH: f64 = 190.0;
const HEIGHT: f64 = 240.0;
/// How far the target reaches from its middle.
const EXTENT: f64 = 92.0;
const INK: &str = "#22252b";
const BANDS: [&str; 2] = ["#f1e9d8", "#fbf8f0"];

/// How a spot is drawn. The two kinds differ in their strokes too, for printers with no colour.
struct ArrowStyle {
    name: &'static str,
    colour: &'static str,
    dashed: bool,
}

const INWARDS: ArrowStyle = ArrowStyle {
    name: "in",
    colour: "#17694a",
    dashed: false,
};
const OUTWARDS: ArrowStyle = ArrowStyle {
    name: "out",
    colour: "#b3261e",
    dashed: true,
};

impl Board {
    /// A whole SVG document.
    pub(crate) fn to_svg(&self) -> String {
        let layout = SheetLayout::new(self);
        let mut parts = vec![
            format!(
                r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}mm" height="{HEIGHT}mm" viewBox="{x} {y} {WIDTH} {HEIGHT}" font-family="Georgia, serif" text-anchor="middle" fill="{INK}">"#,
                x = -WIDTH / 2.0,
                y = -HEIGHT / 2.0,
            ),
            format!("<title>{}</title>", escaped(&self.title())),
            format!(
                "<defs>{}{}</defs>",
                INWARDS.arrowhead(),
                OUTWARDS.arrowhead()
            ),
            r#"<rect x="-50%" y="-50%" width="100%" height="100%" fill="white"/>"#.to_owned(),
        ];
        parts.extend(layout.bands());
        parts.extend(
            self.places()
                .chain([Place::CENTRE])
                .map(|place| layout.place(place)),
        );
        parts.extend(self.spots().map(|(from, to)| layout.spot(from, to)));
        parts.extend(self.captions());
        parts.push("</svg>\n".to_owned());
        parts.join("\n")
    }

    fn captions(&self) -> Vec<String> {
        let name = one_line(self.name());
        let size = (WIDTH / name.chars().count() as f64).min(10.0);
        let mut captions = vec![text([0.0, -108.0], size, &name)];
        if self.is_built_in() {
            captions.push(text([0.0, -101.0], 4.0, Self::CREDIT));
            captions.push(text([0.0, -96.0], 3.0, Self::ADVICE));
        }
        let rules = [
            "Start in the outer ring. Take the pieces in turn: the owner and the next player each show 0 to 3 balls,",
            "and the piece goes their sum clockwise. A piece that lands on a spot follows its arrow, once.",
            "Whoever stands in the way is pushed one place on. The first piece on the centre wins.",
        ];
        let lines = (0..).zip(rules);
        captions
            .extend(lines.map(|(row, rule)| text([0.0, 102.0 + 5.5 * f64::from(row)], 3.4, rule)));
        captions
    }
}

impl ArrowStyle {
    fn arrowhead(&self) -> String {
        let Self { name, colour, .. } = self;
        format!(
            r#"<marker id="{name}" viewBox="0 0 4 4" refX="1" refY="2" markerWidth="4" markerHeight="4" orient="auto"><path d="M0 0L4 2L0 4z" fill="{colour}"/></marker>"#
        )
    }
}

/// The sizes at which a board fills the sheet.
struct SheetLayout<'a> {
    board: &'a Board,
    /// The distance between two rings.
    band: f64,
    /// The radius of a place.
    disc: f64,
}

impl<'a> SheetLayout<'a> {
    fn new(board: &'a Board) -> Self {
        let rings = board.rings();
        let band = EXTENT / (rings.len() as f64 + 0.5);
        let from_inside = (1..).zip(rings.iter().rev());
        let room = from_inside
            .map(|(ring, &places)| 0.8 * PI * band * f64::from(ring) / f64::from(places));
        let disc = room.fold(0.3 * band, f64::min);
        Self { board, band, disc }
    }

    fn point(&self, place: Place) -> [f64; 2] {
        let radius = self.band * self.board.rings().len() as f64;
        let [x, y] = self.board.coordinates(place);
        [x * radius, -y * radius]
    }

    fn bands(&self) -> impl Iterator<Item = String> {
        (0..=self.board.rings().len()).map(|ring| {
            let radius = EXTENT - self.band * ring as f64;
            circle([0.0; 2], radius, BANDS[ring % 2], self.disc / 40.0)
        })
    }

    fn place(&self, place: Place) -> String {
        let [x, y] = self.point(place);
        let (fill, size) = match place {
            Place::CENTRE => ("#f0c64a", 0.5 * self.disc),
            _ => ("white", 0.65 * self.disc),
        };
        circle([x, y], self.disc, fill, self.disc / 20.0)
            + &text([x, y + size / 3.0], size, &place.to_string())
    }

    /// A dot on the rim of one place, and an arrow from it to the rim of the other.
    fn spot(&self, from: Place, to: Place) -> String {
        let ArrowStyle {
            name,
            colour,
            dashed,
        } = if to.ring > from.ring {
            INWARDS
        } else {
            OUTWARDS
        };
        let width = self.disc / 8.0;
        // Two places that point at each other get an arrow on either side.
        let is_mutual = to != Place::CENTRE && self.board.spot(to) == Some(from);
        let aside = if is_mutual { 2.5 * width } else { 0.0 };
        let [x1, y1] = towards(self.point(from), self.point(to), self.disc, aside);
        let [x2, y2] = towards(
            self.point(to),
            self.point(from),
            self.disc + 3.0 * width,
            -aside,
        );
        let gap = if dashed { 0.7 * width } else { 0.0 };
        let arrow = format!(
            r#"<path d="M{x1:.2} {y1:.2}L{x2:.2} {y2:.2}" stroke="{colour}" stroke-width="{width:.3}" stroke-dasharray="{:.3} {gap:.3}" marker-end="url(#{name})"/>"#,
            1.5 * width
        );
        circle([x1, y1], 1.7 * width, colour, 0.0) + &arrow
    }
}

/// The point `ahead` along the line from one point to another, and `aside` to its right.
fn towards([x, y]: [f64; 2], [to_x, to_y]: [f64; 2], ahead: f64, aside: f64) -> [f64; 2] {
    let (sin, cos) = (to_y - y).atan2(to_x - x).sin_cos();
    [x + ahead * cos - aside * sin, y + ahead * sin + aside * cos].map(without_negative_zero)
}

/// Rounds a coordinate to 0 if it would be written as `-0.00`.
fn without_negative_zero(coordinate: f64) -> f64 {
    if coordinate.abs() < 0.005 {
        0.0
    } else {
        coordinate
    }
}

fn circle(middle: [f64; 2], radius: f64, fill: &str, outline: f64) -> String {
    let [x, y] = middle.map(without_negative_zero);
    format!(
        r#"<circle cx="{x:.2}" cy="{y:.2}" r="{radius:.2}" fill="{fill}" stroke="{INK}" stroke-width="{outline:.3}"/>"#
    )
}

fn text(anchor: [f64; 2], size: f64, words: &str) -> String {
    let [x, y] = anchor.map(without_negative_zero);
    format!(
        r#"<text x="{x:.2}" y="{y:.2}" font-size="{size:.2}">{}</text>"#,
        escaped(words)
    )
}

/// Control characters are already gone, and XML forbids only these two others.
fn escaped(text: &str) -> String {
    let text = text.replace(['\u{fffe}', '\u{ffff}'], "");
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}

#[cfg(test)]
mod tests {
    use super::Board;
    use crate::morra::testing::board;

    #[test]
    fn no_zero_has_a_sign() {
        for name in ["small", "trap", "large"] {
            assert!(!board(name).to_svg().contains("-0.00"), "{name}");
        }
    }

    #[test]
    fn a_name_stays_text() {
        let file = "name = \"<b>&\\u0007\"\nrings = [2]\nspots.a1 = 'centre'";
        let svg = Board::parse(file).unwrap().to_svg();
        assert!(svg.contains("<title>&lt;b&gt;&amp;</title>") && !svg.contains("<b>"));
        assert!(!svg.contains("own design"));
    }

    #[test]
    fn every_spot_has_an_arrow_and_the_design_is_credited() {
        let board = Board::built_in();
        let svg = board.to_svg();
        assert_eq!(svg.matches("marker-end").count(), board.spots().count());
        assert!(svg.contains("own design"));
    }
}
