//! Crew compliance: duty, rest, qualification and complement.

use std::collections::BTreeMap;

use model::finding::{Agent, Finding, Legality, Verdicts};
use model::network::{CrewId, Duty, DutyId, LegId, Subject, numbered};
use model::operation::Operation;
use model::time::Time;
use rules::checklist::Checklist;
use solver::{Consents, Crewing};
use text::words::list;

use super::advice::{self, Advice, Constraint};
use super::{Opinion, Review, Specialist};

/// Looking for a cure judges several rosters, and nobody reads more of them than this.
const MOST_CURES: usize = 60;

pub(super) const SPECIALIST: Specialist = Specialist {
    subjects: &[(Subject::Crew, 16), (Subject::CabinCrew, 2), (Subject::Qualifications, 1)],
    examine,
    advise,
};

fn examine(operation: &Operation, out: &mut Verdicts) -> Opinion {
    let mut in_breach = Checklist::of(Agent::CrewCompliance).judge(operation, out);
    in_breach.retain(|(_, findings)| out.findings[findings.clone()].iter().any(is_curable));
    in_breach.truncate(MOST_CURES);
    if !in_breach.is_empty() {
        // One cure follows another, so that no standby is promised twice.
        let mut crewing = Crewing::new(operation.clone(), Consents::Nobody);
        for (member, findings) in in_breach {
            let cure = cure(&mut crewing, member).unwrap_or_else(|| "No crew change that was tried cures it".into());
            out.findings[findings]
                .iter_mut()
                .filter(|finding| is_curable(finding))
                .for_each(|finding| finding.cure = Some(cure.clone()));
        }
    }
    note_needless_changes(operation, out);
    super::safety_opinion(out)
}

/// It breaks no rule to stand down a member who could have worked, but whoever approves the plan should know.
fn note_needless_changes(operation: &Operation, out: &mut Verdicts) {
    let situation = operation.situation;
    let is_cut =
        |(id, duty): &(DutyId, &Duty)| duty.sectors.iter().any(|own| !operation.work[*id].sectors.contains(own));
    let cut: Vec<DutyId> = numbered(&situation.network.duties).filter(is_cut).map(|(id, _)| id).collect();
    if cut.is_empty() {
        return;
    }
    let mut crewing = Crewing::finishing(operation.clone());
    let lost: Vec<Vec<LegId>> = cut.iter().map(|id| crewing.lost_legs(*id)).collect();
    crewing.reinstate();
    (out.in_scope, out.citations) = (true, &[]);
    for (id, mut legs) in cut.into_iter().zip(lost) {
        let still_lost = crewing.lost_legs(id);
        legs.retain(|leg| !still_lost.contains(leg));
        let Some(&first) = legs.first() else { continue };
        out.note(None, || {
            let flights = list(legs.iter().map(|leg| situation.label(*leg)), 6);
            let text = format!("Is taken off {flights}, but could stay with no breach and at no more cost");
            let finding = Finding::new("needless crew change", &operation.member(id).id, text);
            finding.on(situation.name(first)).input("duty_start", crewing.duty(id).start)
        });
    }
}

fn is_curable(finding: &Finding) -> bool {
    matches!(finding.legality, Legality::Illegal | Legality::NeedsConsent)
}

fn cure(crewing: &mut Crewing, member: CrewId) -> Option<String> {
    let (situation, before) = (crewing.operation.situation, crewing.score(member));
    situation.index.roster(member).find_map(|duty| {
        (0..3).find_map(|choice| {
            let mark = crewing.mark();
            let relief = crewing.relieve(duty, before, choice).filter(|_| crewing.score(member).faults == 0);
            let Some((taker, legs)) = relief else {
                crewing.undo_to(mark);
                return None;
            };
            let (operation, kind) = (&crewing.operation, crewing.duty(taker).kind);
            let who = if kind.is_standby() { format!(" ({})", kind.word().replace('_', " ")) } else { String::new() };
            let flights = list(legs.iter().map(|leg| &operation.leg(*leg).flight), 6);
            Some(format!("A crew change cures it: {}{who} takes {flights}", operation.member(taker).id))
        })
    })
}

fn advise(operation: &Operation, review: &Review) -> Advice {
    let (situation, network) = (operation.situation, &operation.situation.network);
    if !network.keeps(Subject::Crew) {
        return Advice {
            recommendation: "Crew are not kept here: have crew control check any plan.".into(),
            ..Advice::default()
        };
    }
    let mut deadlines: BTreeMap<(Time, &str), Vec<&str>> = BTreeMap::new();
    for finding in &review.findings {
        if let (Some(latest), Some(leg)) = (finding.latest_off_block, &finding.leg) {
            deadlines.entry((latest, leg)).or_default().push(&finding.subject);
        }
    }
    let deadline = |((latest, leg), members): (&(Time, &str), &Vec<&str>)| {
        format!("{leg} off blocks by {} with {}", situation.when(*latest), list(members, 4))
    };
    let absences = numbered::<CrewId, _>(&network.crew).flat_map(|(id, member)| {
        let reported =
            situation.news.absences[id].iter().filter(move |(away, _)| situation.heeded.behind(id, *away).is_none());
        reported.map(|(away, _)| {
            format!(
                "{} flies nothing from {} until {}",
                member.id,
                situation.when(away.from),
                situation.when(away.until)
            )
        })
    });
    let cured =
        review.breaches().all(|finding| finding.cure.as_ref().is_some_and(|cure| cure.starts_with("A crew change")));
    let recommendation = advice::on_breaches(review, if cured { "change the crew" } else { "the crew cannot fly it" })
        .unwrap_or_else(|| {
            let tightest = review
                .findings
                .iter()
                .find_map(|finding| deadlines.get_key_value(&(finding.latest_off_block?, finding.leg.as_deref()?)));
            tightest.map_or_else(
                || "Keep the crew: waiting puts no duty at risk.".into(),
                |tightest| format!("Keep the crew; {}.", deadline(tightest)),
            )
        });
    let constraints = absences.chain(deadlines.iter().map(deadline)).map(|text| Constraint { text, binds: Vec::new() });
    Advice { constraints: constraints.collect(), wishes: Vec::new(), recommendation }
}
