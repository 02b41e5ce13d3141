//! What the law owes a passenger: EU261, UK261, Canada's APPR and the US rules.

use std::fmt;

use model::config::rules::{Regulation261, Rules};
use model::money::Money;
use model::network::journey::{Claim, Mishap};
use model::network::{AirportId, Booking};
use model::situation::{Region, Situation};
use model::time::{DAY, Minutes};

/// A distance this near a band's edge may fall on the other side on another model of the Earth.
const BAND_EDGE_KM: f64 = 10.0;

/// A law, and the place in it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Provision<'a>(pub &'a str, pub &'static str);

impl fmt::Display for Provision<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str([self.0, self.1].join(" ").trim_end())
    }
}

/// A payment to each passenger, in the law's own currency.
#[derive(Clone, Copy)]
pub struct Award<'a> {
    pub rule: Provision<'a>,
    pub currency: &'a str,
    pub full: Money,
    /// After the reduction that the law allows.
    pub payable: Money,
}

/// The laws that cover one journey.
pub struct ApplicableLaw<'a> {
    situation: &'a Situation,
    rules: &'a Rules,
    pub regulation: Option<&'a Regulation261>,
    pub distance_km: f64,
    band: usize,
    overseas: bool,
    canada: bool,
    /// 0 for a domestic US journey and 1 for an international one.
    us: Option<usize>,
    from_us: bool,
    fare: Money,
}

impl<'a> ApplicableLaw<'a> {
    pub fn of(situation: &'a Situation, booking: &Booking) -> Self {
        let network = &situation.network;
        let (first, last) = (&network.legs[booking.legs[0]], &network.legs[booking.legs[booking.legs.len() - 1]]);
        let rules = situation.config.rules.on(first.date);
        let ends: [AirportId; 2] = [first.origin, last.destination];
        let [from, to] = ends.map(|airport| situation.index.regions[airport]);
        // Where both regulations cover a journey there is one payment, under the law of its origin.
        let (regulation, internal) = match (from, to, situation.index.carrier) {
            (Region::Eu, ..) => (Some(&rules.eu261), to == Region::Eu),
            (Region::Uk, ..) | (_, Region::Uk, Region::Uk | Region::Eu) | (_, Region::Eu, Region::Uk) => {
                (Some(&rules.uk261), false)
            }
            (_, Region::Eu, Region::Eu) => (Some(&rules.eu261), false),
            _ => (None, false),
        };
        let distance_km = situation.airport(ends[0]).distance_km(situation.airport(ends[1]));
        let band = regulation
            .map_or(0, |regulation| regulation.bands_km.iter().filter(|edge| distance_km > f64::from(**edge)).count());
        let [from_overseas, to_overseas] =
            ends.map(|end| band == 2 && rules.passengers.french_overseas.contains(&situation.airport(end).country));
        Self {
            band: if internal { band.min(1) } else { band },
            overseas: from_overseas != to_overseas,
            canada: from == Region::Canada || to == Region::Canada,
            us: (from == Region::Us || to == Region::Us).then_some(usize::from(from != to)),
            from_us: from == Region::Us,
            fare: booking.fare,
            situation,
            rules,
            regulation,
            distance_km,
        }
    }

    pub fn is_near_band_edge(&self) -> bool {
        self.regulation.is_some_and(|regulation| {
            regulation.bands_km.iter().any(|edge| (self.distance_km - f64::from(*edge)).abs() <= BAND_EDGE_KM)
        })
    }

    fn article(&self, article: &'static str) -> Option<Provision<'a>> {
        self.regulation.map(|regulation| Provision(&regulation.citation, article))
    }

    /// The delays from which a payment, meals and a refund are due, where a law that covers the journey sets one.
    pub(crate) fn thresholds(&self) -> [Option<Minutes>; 3] {
        let canadian = |from: Minutes| self.canada.then_some(from);
        let refunds =
            [self.regulation.map(|law| law.refund_from.0), self.us.map(|kind| self.rules.us.refund_from[kind].0)];
        [
            self.regulation.map(|law| law.pays_from.0).or(canadian(self.rules.appr.delays[0].0)),
            self.regulation.map(|law| law.care_from[self.band].0).or(canadian(self.rules.appr.care_from.0)),
            refunds.into_iter().flatten().min(),
        ]
    }

    /// Whether a law that covers the journey treats a flight that is brought forward so far as cancelled.
    pub(crate) fn counts_as_cancelled(&self, early: Minutes) -> bool {
        self.regulation.is_some_and(|law| early > law.rerouting_early[0].0)
            || self.us.is_some_and(|kind| early >= self.rules.us.refund_from[kind].0)
    }

    /// The first of the laws that cover the journey.
    pub(crate) fn law(&self) -> Option<Provision<'a>> {
        self.article("").or(self.canada.then_some(Provision("APPR", ""))).or(self.us.map(|_| Provision("14 CFR", "")))
    }

    /// The law that makes meals due, if one does.
    pub fn care(&self, claim: &Claim) -> Option<Provision<'a>> {
        let waits = |from: Minutes| claim.late.is_none_or(|late| late >= from);
        // A cancellation or a refusal has no threshold: care lasts as long as the wait.
        let turned_away = matches!(claim.mishap, Mishap::Cancelled(_) | Mishap::Bumped);
        let european =
            self.regulation.is_some_and(|law| waits(if turned_away { 1 } else { law.care_from[self.band].0 }));
        let canadian = self.canada && claim.excused.is_some() && waits(self.rules.appr.care_from.0);
        self.article("Art. 9").filter(|_| european).or(canadian.then_some(Provision("APPR", "s. 14")))
    }

    /// The law under which a passenger may decline the changed trip and have the fare back, whatever the cause.
    pub fn refund(&self, claim: &Claim) -> Option<Provision<'a>> {
        let cancelled = matches!(claim.mishap, Mishap::Cancelled(_));
        let due = |from: Minutes| cancelled || claim.late.is_none_or(|late| late >= from);
        let american = self
            .us
            .map(|kind| self.rules.us.refund_from[kind].0)
            .is_some_and(|from| claim.early.map_or(due(from), |early| early >= from));
        let european = self.regulation.is_some_and(|law| claim.mishap == Mishap::Bumped || due(law.refund_from.0));
        american.then_some(Provision("14 CFR", "260.6")).or(self.article("Art. 8").filter(|_| european))
    }

    /// Care and a refund under Art. 6, which goes by the wait to leave, even if the journey ends on time.
    pub(crate) fn for_a_late_departure(&self, wait: Minutes) -> (Option<Provision<'a>>, Option<Provision<'a>>) {
        let Some(law) = self.regulation else { return (None, None) };
        let from = |article, threshold: Minutes| self.article(article).filter(|_| wait >= threshold);
        (from("Art. 9", law.care_from[self.band].0), from("Art. 8", law.refund_from.0))
    }

    /// The provision that spares the airline a payment that it would owe for a fault of its own, and why.
    pub fn exemption(&self, claim: &Claim) -> Option<(Provision<'a>, &'static str)> {
        let own_fault = Claim { excused: Some(0), controllable: true, smaller_aircraft: false, ..*claim };
        let european = self.regulation.and_then(|regulation| self.under_261(regulation, &own_fault));
        let european = european.and(self.article("Art. 5(3)")).zip(Some("the first cause is extraordinary"));
        let canadian =
            (Provision("APPR", "ss. 10 and 11"), "the cause is outside the carrier's control, or one of safety");
        let american = (Provision("14 CFR", "250.6(b)"), "a smaller aircraft had to be substituted");
        european
            .or(self.under_appr(&own_fault).and(Some(canadian)))
            .or(self.for_us_bumping(&own_fault).and(Some(american)))
    }

    pub fn downgrade_rule(&self) -> Provision<'a> {
        self.article("Art. 10").unwrap_or(Provision("downgrade", ""))
    }

    /// The share of the fare that a downgrade refunds. Where no law sets one, the highest band stands in for the
    /// difference in fares.
    pub fn downgrade_share(&self) -> f64 {
        let percent = self.regulation.map_or(self.rules.eu261.downgrade_percent[2], |regulation| {
            regulation.downgrade_percent[if self.overseas { 2 } else { self.band }]
        });
        f64::from(percent) / 100.0
    }

    /// The one payment due, which is the largest where several laws give one.
    pub fn award(&self, claim: &Claim) -> Option<Award<'a>> {
        let awards = [
            self.regulation.and_then(|regulation| self.under_261(regulation, claim)),
            self.under_appr(claim),
            self.for_us_bumping(claim),
        ];
        awards.into_iter().flatten().max_by_key(|award| self.situation.prices().convert(award.payable, award.currency))
    }

    fn under_261(&self, regulation: &'a Regulation261, claim: &Claim) -> Option<Award<'a>> {
        let within = |limit: Minutes| limit > 0 && claim.late.is_some_and(|late| late <= limit);
        let halved = match claim.mishap {
            // Extraordinary circumstances are no defence to denied boarding.
            Mishap::Bumped => within(regulation.halved_rerouting_up_to[self.band].0),
            Mishap::Cancelled(notice) => {
                claim.excused?;
                let [short, full] = regulation.notice_days.map(|days| Minutes::from(days) * DAY);
                let tier = usize::from(notice >= short);
                let is_near = claim.late.is_some_and(|late| late < regulation.rerouting_late[tier].0)
                    && claim.early.is_none_or(|early| early <= regulation.rerouting_early[tier].0);
                if notice >= full || is_near {
                    return None;
                }
                // Azurair C-146/20: arriving early does not halve it.
                claim.early.is_none() && within(regulation.halved_rerouting_up_to[self.band].0)
            }
            Mishap::Delayed | Mishap::MissedConnection => {
                let excused = claim.excused?;
                if claim.late.is_some_and(|late| late - excused < regulation.pays_from.0) {
                    return None;
                }
                within(regulation.halved_delay_up_to[self.band].0)
            }
        };
        let full = regulation.amounts[self.band];
        Some(Award {
            rule: Provision(&regulation.citation, "Art. 7"),
            currency: &regulation.currency,
            full,
            payable: if halved { full.scaled(0.5) } else { full },
        })
    }

    fn under_appr(&self, claim: &Claim) -> Option<Award<'a>> {
        let appr = &self.rules.appr;
        let long_notice =
            matches!(claim.mishap, Mishap::Cancelled(notice) if notice > Minutes::from(appr.notice_days) * DAY);
        if !self.canada || !claim.controllable || long_notice {
            return None;
        }
        let (rule, delays, amounts) = match claim.mishap {
            Mishap::Bumped => ("s. 20", appr.bumped_delays, appr.bumped),
            _ if self.situation.network.airline.small_carrier => ("s. 19", appr.delays, appr.small_carrier),
            _ => ("s. 19", appr.delays, appr.large_carrier),
        };
        let step = delays.iter().rposition(|from| claim.late.is_none_or(|late| late >= from.0))?;
        Some(Award { rule: Provision("APPR", rule), currency: "CAD", full: amounts[step], payable: amounts[step] })
    }

    fn for_us_bumping(&self, claim: &Claim) -> Option<Award<'a>> {
        // 250.6(b): nothing is owed where a smaller aircraft had to be substituted.
        let oversold = claim.mishap == Mishap::Bumped && !claim.smaller_aircraft;
        let (us, kind) = (&self.rules.us, self.us.filter(|_| self.from_us && oversold)?);
        let times = [us.bumped_pays_from, us.bumped_doubles_from[kind]]
            .iter()
            .filter(|from| claim.late.is_none_or(|late| late >= from.0))
            .count();
        let prices = self.situation.prices();
        let amount = self.fare.scaled(f64::from(us.bumped_percent) / 100.0).min(prices.convert(us.bumped_cap, "USD"))
            * times as i32;
        (times > 0).then_some(Award {
            rule: Provision("14 CFR", "250.5"),
            currency: &prices.currency,
            full: amount,
            payable: amount,
        })
    }
}
