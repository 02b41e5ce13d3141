//! Whether a flight number or a call sign is the airline's own.

use super::{Airline, flight_code};

/// Each an IATA code, then its ICAO code.
const WELL_KNOWN: &str = "AAAAL ACACA AFAFR AIAIC AMAMX ARARG ASASA ATRAM AVAVA AYFIN AZITY A3AEE BABAW BREVA BTBTI \
    BYTOM B6JBU CACCA CICAL CMCMP CXCPA CZCSN DECFG DLDAL DYNOZ EIEIN EKUAE ENDLA ETETH EWEWG EYETD FIICE FRRYR FXFDX \
    FZFDB F9FFT GAGIA G3GLO G4AAY HAHAL HVTRA IBIBE JLJAL JQJST JUASL KEKAL KLKLM KQKQA LALAN LGLGL LHDLH LOLOT LSEXS \
    LXSWR LYELY MHMAS MQENY MSMSR MUCES MXMXY NHANA NKNKS NZANZ OHJIA OOSKW OSAUA OUCTN OZAAR PCPGT PDPOE PRPAL QFQFA \
    QKJZA QRQTR QXQXE ROROT SASAA SKSAS SNBEL SQSIA SUAFL SVSVA SYSCX TGTHA TKTHY TOTVF TPTAP TSTSC UAUAL UXAEA U2EZY \
    VAVOZ VNHVN VSVIR VYVLG V7VOE WKEDW WNSWA WSWJA W6WZZ XQSXS X3TUI YVASH YXRPA Y4VOI 5XUPS 6EIGO 9EEDV";

fn well_known() -> impl Iterator<Item = (&'static str, &'static str)> {
    WELL_KNOWN.split_whitespace().filter_map(|codes| codes.split_at_checked(2))
}

impl Airline {
    /// `RF281` for `RF281`, `rf 0281` or `RFA281`, and `None` for another airline's flight.
    pub fn own_flight(&self, text: &str) -> Option<String> {
        let text = flight_code(text);
        let is_icao = text.bytes().take(3).all(|byte| byte.is_ascii_alphabetic());
        let (prefix, number) = text.split_at_checked(if is_icao { 3 } else { 2 })?;
        let digits = number.strip_suffix(|letter: char| letter.is_ascii_alphabetic()).unwrap_or(number);
        let is_number = (1..=4).contains(&digits.len()) && digits.bytes().all(|byte| byte.is_ascii_digit());
        let zeros = digits.bytes().take_while(|byte| *byte == b'0').count().min(digits.len().saturating_sub(1));
        (is_number && self.answers_to(prefix)).then(|| format!("{}{}", self.code, &number[zeros..]))
    }

    /// An airline whose ICAO code is not known answers to its own code and one more letter, unless that is another's.
    pub fn answers_to(&self, prefix: &str) -> bool {
        if prefix == self.code {
            return true;
        } else if let Some(icao) = &self.icao {
            return icao.trim().eq_ignore_ascii_case(prefix);
        }
        match well_known().find(|(iata, icao)| self.code == *iata || self.code == *icao) {
            Some((iata, icao)) => prefix == iata || prefix == icao,
            None => prefix.len() == 3 && prefix.starts_with(&self.code) && well_known().all(|(_, icao)| icao != prefix),
        }
    }
}
