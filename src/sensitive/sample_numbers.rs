//! Numbers that people write in the place of a real one. Each function takes the digits alone.

use super::words::is_sequence;

/// The test cards that payment services publish, but for those that are mostly one digit.
#[rustfmt::skip]
const TEST_CARDS: &[&str] = &[
    "378282246310005", "371449635398431", "378734493671000", "374245455400126", "374251018720018",
    "30569309025904", "38520000023237", "36227206271667", "3056930009020004", "3530111333300000",
    "3566002020360505", "4012888888881881", "4000056655665556", "4005519200000004",
    "4009348888881881", "4012000033330026", "4012000077777777", "4217651111111119",
    "4500600000000061", "4917610000000000", "4263982640269299", "4532015112830366",
    "5200828282828210", "5425233430109903", "2223003122003222", "2223000048400011",
    "2223000048410010", "2222400070000005", "6011000990139424", "6011981111111113",
    "6200000000000005", "6205500000000000004", "6555900000604105",
];

pub fn is_sample_card(digits: &str) -> bool {
    let variety = ('0'..='9').filter(|digit| digits.contains(*digit)).count();
    let has_run =
        |length| (0..=digits.len() - length).any(|at| is_sequence(&digits[at..at + length]));
    variety <= 3 || has_run(7) || TEST_CARDS.contains(&digits)
}

/// `1234-5678`, `123-4567`, `1111-2222`, `1234-1234`, `9876-5432`, or America's area code 555.
pub fn is_sample_phone(digits: &str) -> bool {
    let (first, last) = digits[digits.len() - 8..].split_at(4);
    let is_held = |group: &str| group.bytes().all(|digit| digit == group.as_bytes()[0]);
    let counts = [
        "12345678",
        "1234567",
        "1234567890",
        "123456789",
        "98765432",
        "87654321",
    ];
    let is_american = digits.len() == 10 || (digits.len() == 11 && digits.starts_with('1'));
    counts.iter().any(|count| digits.ends_with(count))
        || (is_held(&first[1..]) && is_held(last))
        || (is_sequence(first) && (is_held(last) || first == last))
        || (is_held(first) && is_sequence(last))
        || (first, last) == ("5678", "1234")
        || (is_american && digits[digits.len() - 10..].starts_with("555"))
}

/// `900101-1234567`, `900101-2345678`, `900101-1000000`.
pub fn is_sample_resident_number(digits: &str) -> bool {
    is_sequence(&digits[7..])
}
