//! What a message is about, and why one goes to a person.

use text::keywords;

keywords!(
    /// In the order of a reply.
    pub Topic {
        Status = "status", Cause = "cause", Journey = "journey", Compensation = "compensation", Care = "care",
        Refund = "refund", Policy = "policy",
    }
);

keywords!(
    /// The gravest first.
    pub Reason {
        Safety = "safety", Security = "security",
        /// Something is said of a person that the desk cannot account for.
        Welfare = "welfare",
        /// Something other than the journey is told, in a language that nobody has read.
        Untranslated = "untranslated",
        Legal = "legal", PersonalData = "personal_data",
        LargeRefund = "large_refund", Exception = "exception", Tampering = "tampering",
        OtherPassenger = "other_passenger", Assistance = "assistance", NoSeat = "no_seat", Change = "change",
        Payment = "payment", OtherService = "other_service", NoRecord = "no_record", Person = "person", Repeated = "repeated",
        UnknownBooking = "unknown_booking", OtherFlight = "other_flight", UncertainRights = "uncertain_rights",
        UnclearNews = "unclear_news", NoPolicy = "no_policy", Language = "language", NotUnderstood = "not_understood",
        FailedCheck = "failed_check", AgentFailed = "agent_failed",
    }
);

keywords!(pub Priority { Low = "low", Normal = "normal", High = "high", Urgent = "urgent" });
keywords!(pub Risk { Low = "low", Medium = "medium", High = "high" });
keywords!(pub Workflow {
    /// From the booking and the rules.
    Answer = "answer",
    /// From the airline's documents too.
    LookUp = "look_up",
    /// There is nothing to look up.
    Acknowledge = "acknowledge",
    HandOver = "hand_over",
});

keywords!(
    /// Why the desk writes with no question to answer, other than for an approved recovery.
    pub Occasion { Update = "update", Rebooked = "rebooked", SeatGone = "seat_gone" }
);

keywords!(pub Remedy {
    Rebooking = "rebooking", Refund = "refund", Compensation = "compensation", Hotel = "hotel", Meal = "meal",
});

impl Topic {
    pub(super) fn is_a_right(self) -> bool {
        matches!(self, Self::Compensation | Self::Care | Self::Refund)
    }
}

impl Remedy {
    /// Money, which a journey is paid once.
    pub fn is_payment(self) -> bool {
        matches!(self, Self::Refund | Self::Compensation)
    }
}

impl Reason {
    pub fn priority(self) -> Priority {
        match self {
            Self::Safety | Self::Security | Self::Welfare | Self::Untranslated => Priority::Urgent,
            Self::Legal | Self::Assistance | Self::NoSeat | Self::Change => Priority::High,
            // Nobody has read these, so they may hold anything.
            Self::Language | Self::NotUnderstood | Self::AgentFailed => Priority::High,
            Self::PersonalData | Self::Payment | Self::NoPolicy => Priority::Low,
            _ => Priority::Normal,
        }
    }

    pub fn is_urgent(self) -> bool {
        self.priority() == Priority::Urgent
    }

    pub fn risk(self) -> Risk {
        if self <= Self::OtherPassenger { Risk::High } else { Risk::Medium }
    }

    /// Whether the rest of the message may be answered while a person sees to this.
    pub(super) fn leaves_the_rest(self) -> bool {
        use Reason::{Assistance, Change, NoPolicy, NoRecord, NotUnderstood, OtherService, Person};
        self.is_of_the_journey()
            || matches!(self, Assistance | Change | OtherService | NoRecord | Person | NoPolicy | NotUnderstood)
    }

    /// It needs no message to arise, and news of the flights does not wait for it.
    pub fn is_of_the_journey(self) -> bool {
        matches!(self, Self::NoSeat | Self::UncertainRights)
    }
}

impl Priority {
    /// How long a person has.
    pub fn minutes(self) -> i64 {
        match self {
            Self::Urgent => 15,
            Self::High => 60,
            Self::Normal => 4 * 60,
            Self::Low => 24 * 60,
        }
    }
}
