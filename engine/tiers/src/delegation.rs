//! Who may hand work to whom, what each agent may do, and the life of a task.

use serde::{Deserialize, Serialize};
use text::keywords;

use self::Permission::{Act, Advise, Plan, Rank, Read, Veto};

pub const COORDINATOR: &str = "coordinator";
pub const ARBITRATOR: &str = "arbitrator";

keywords!(pub Permission {
    /// The network and the case.
    Read = "read",
    /// Give verdicts and constraints that bind.
    Veto = "veto",
    Advise = "advise",
    Plan = "plan",
    Rank = "rank",
    /// Change the schedule, or anything else outside the case.
    Act = "act",
});

#[derive(Debug)]
pub struct Registration {
    pub name: &'static str,
    pub capability: &'static str,
    pub permissions: &'static [Permission],
    /// Raised when what the agent takes or returns changes.
    pub version: u32,
    pub may_delegate: bool,
    /// Its function's default timeout.
    pub seconds: u32,
}

const fn specialist(
    name: &'static str,
    capability: &'static str,
    permissions: &'static [Permission],
    seconds: u32,
) -> Registration {
    Registration { name, capability, permissions, version: 1, may_delegate: false, seconds }
}

pub const REGISTRY: &[Registration] = &[
    Registration { may_delegate: true, ..specialist(COORDINATOR, "coordinate", &[Read, Act], 30) },
    specialist("crew_compliance", "judge_crew", &[Read, Veto], 60),
    specialist("maintenance", "judge_aircraft", &[Read, Veto], 60),
    specialist("regulatory", "judge_airports_and_loads", &[Read, Veto], 60),
    specialist("network", "weigh_knock_on", &[Read, Advise], 45),
    specialist("guest_experience", "weigh_journeys", &[Read, Advise], 45),
    specialist("cargo", "weigh_freight", &[Read, Advise], 45),
    specialist("finance", "price_plans", &[Read, Advise], 45),
    specialist("solver", "find_plans", &[Read, Plan], 60),
    specialist(ARBITRATOR, "rank_plans", &[Read, Rank], 90),
    specialist("triage", "sort_message", &[Read, Advise], 30),
    specialist("knowledge", "find_evidence", &[Read, Advise], 30),
    specialist("response", "draft_reply", &[Read, Advise], 30),
    specialist("validation", "check_reply", &[Read, Veto], 30),
    specialist("clarifier", "clarify_question", &[Read, Advise], 20),
    specialist("planner", "plan_query", &[Read, Plan], 20),
    specialist("executor", "run_query", &[Read], 20),
    specialist("formatter", "word_answer", &[Read, Advise], 20),
];

#[derive(Clone, Copy, Debug)]
pub enum Intent<'a> {
    /// `within` is the task that the delegating agent is itself working on.
    Delegate {
        to: &'a str,
        within: Option<&'a Task>,
    },
    Use(Permission),
}

fn registered(name: &str) -> Result<&'static Registration, String> {
    REGISTRY.iter().find(|agent| agent.name == name).ok_or_else(|| format!("{name} is not a registered agent"))
}

/// The one policy check: whatever the registry does not grant is refused. It gives the agent that is to do the work.
pub fn authorize(who: &str, intent: Intent) -> Result<&'static Registration, String> {
    let agent = registered(who)?;
    match intent {
        Intent::Use(permission) if agent.permissions.contains(&permission) => Ok(agent),
        Intent::Use(permission) => Err(format!("{who} may not {permission}")),
        Intent::Delegate { .. } if !agent.may_delegate => Err(format!("{who} may not delegate")),
        Intent::Delegate { within: Some(task), .. } => Err(format!("{} was delegated, and goes no further", task.id)),
        Intent::Delegate { to, .. } => match registered(to)? {
            owner if owner.may_delegate => Err(format!("{to} delegates, so a task for it could come back in a cycle")),
            owner => Ok(owner),
        },
    }
}

keywords!(pub TaskState {
    Pending = "pending", Running = "running", Validating = "validating", Completed = "completed", Failed = "failed",
    Timeout = "timeout", Escalated = "escalated", Cancelled = "cancelled",
});

impl TaskState {
    /// Its owner may still work on it.
    pub fn is_open(self) -> bool {
        matches!(self, Self::Pending | Self::Running)
    }

    fn leads_to(self, next: Self) -> bool {
        match next {
            Self::Pending => false,
            // An owner may finish, or fall silent, without its start having been stored.
            Self::Running | Self::Validating | Self::Timeout | Self::Cancelled => self.is_open(),
            Self::Failed => self.is_open() || self == Self::Validating,
            Self::Completed => self == Self::Validating,
            Self::Escalated => matches!(self, Self::Failed | Self::Timeout),
        }
    }
}

/// What a delegating agent asks for.
#[derive(Clone, Debug)]
pub struct Order {
    pub owner: String,
    /// Within one correlation id, a second order with this key gets the first one's task.
    pub key: String,
    pub goal: String,
    /// What the result must be for the task to be completed.
    pub returns: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contract {
    pub capability: String,
    pub version: u32,
    pub goal: String,
    pub returns: String,
    /// The owner's own. Delegating adds none.
    pub permissions: Vec<Permission>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Task {
    pub id: String,
    pub correlation_id: String,
    pub key: String,
    pub delegated_by: String,
    pub owner: String,
    pub contract: Contract,
    pub timeout_seconds: u32,
    pub attempts: u32,
    pub state: TaskState,
}

impl Task {
    /// A pending task, if the policy allows it.
    pub fn new(
        id: String,
        correlation_id: String,
        by: &str,
        within: Option<&Self>,
        order: Order,
    ) -> Result<Self, String> {
        let Order { owner, key, goal, returns } = order;
        let agent = authorize(by, Intent::Delegate { to: &owner, within })?;
        let (capability, permissions) = (agent.capability.to_owned(), agent.permissions.to_vec());
        Ok(Self {
            id,
            correlation_id,
            key,
            delegated_by: by.to_owned(),
            owner,
            contract: Contract { capability, version: agent.version, goal, returns, permissions },
            timeout_seconds: agent.seconds,
            attempts: 0,
            state: TaskState::Pending,
        })
    }

    /// Each move to `running` is one more attempt.
    pub fn moved(self, state: TaskState) -> Result<Self, String> {
        match self.state.leads_to(state) {
            true => Ok(Self { state, attempts: self.attempts + u32::from(state == TaskState::Running), ..self }),
            false => Err(format!("{} is {}, and cannot become {state}", self.id, self.state)),
        }
    }
}
