//! Each user's conversations. A key begins with the user, so no name of a session can reach another's.

use std::collections::BTreeMap;

use futures::{StreamExt, TryStreamExt};
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use skymarshal_shared::Error;
use skymarshal_shared::store::questions::{session_key, session_partition};
use skymarshal_shared::table::Document;
use tiers::Payer;

use crate::asked::{Asked, check_session};
use crate::inquiry::QuestionStore;

const AT_ONCE: usize = 8;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SessionTurn {
    pub session: String,
    pub question_id: String,
    pub asked: String,
    pub at: Timestamp,
    pub expires_at: Timestamp,
    /// What the next question may go on from.
    pub thread: Vec<String>,
    pub rounds: u8,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Session {
    pub session: String,
    /// The first of its questions that is still kept.
    pub asked: String,
    pub turns: usize,
    #[schemars(with = "String")]
    pub updated_at: Timestamp,
    #[schemars(with = "String")]
    pub expires_at: Timestamp,
}

fn prefix(session: &str) -> Result<String, Error> {
    check_session(session).map(|()| format!("{session}#")).map_err(|problems| Error::BadRequest(problems.to_string()))
}

impl QuestionStore<'_> {
    pub async fn add_turn(
        self,
        question_id: &str,
        asked: &Asked,
        thread: Vec<String>,
        rounds: u8,
    ) -> Result<(), Error> {
        let (session, question_id) = (asked.session.clone(), question_id.to_owned());
        let turn = SessionTurn {
            session,
            question_id,
            asked: asked.ask.text().to_owned(),
            at: asked.at,
            expires_at: asked.expires_at,
            thread,
            rounds,
        };
        let key = session_key(&asked.owner, &turn.session, turn.at);
        Document::of(&turn)?.write_new(&self.table.until(turn.expires_at), &key).await.map(drop)
    }

    /// Newest first. The table may keep a turn for days after it has expired, so `at` is held against each.
    pub async fn turns(
        self,
        owner: &Payer,
        session: &str,
        most: usize,
        at: Timestamp,
    ) -> Result<Vec<SessionTurn>, Error> {
        let page =
            Document::page::<SessionTurn>(&self.table, &session_partition(owner), &prefix(session)?, most).await?;
        Ok(page
            .into_iter()
            .map(|(_, turn)| turn)
            .filter(|turn| turn.session == session && at < turn.expires_at)
            .collect())
    }

    /// The latest first.
    pub async fn sessions(self, owner: &Payer, at: Timestamp) -> Result<Vec<Session>, Error> {
        let mut sessions: BTreeMap<String, Session> = BTreeMap::new();
        let turns = Document::page::<SessionTurn>(&self.table, &session_partition(owner), "", usize::MAX).await?;
        for (_, SessionTurn { session, asked, at: updated_at, expires_at, .. }) in
            turns.into_iter().filter(|it| at < it.1.expires_at)
        {
            let latest = Session { session: session.clone(), asked: String::new(), turns: 0, updated_at, expires_at };
            let known = sessions.entry(session).or_insert(latest);
            (known.asked, known.turns) = (asked, known.turns + 1);
        }
        let mut sessions = Vec::from_iter(sessions.into_values());
        sessions.sort_by_key(|session| std::cmp::Reverse(session.updated_at));
        Ok(sessions)
    }

    /// With its questions and their answers. A turn goes last, so that a clearing which fails can be repeated.
    pub async fn clear_session(self, owner: &Payer, session: &str) -> Result<(), Error> {
        let turns = Document::query(&self.table, &session_partition(owner), &prefix(session)?).await?;
        let clear = |turn: Document| async move {
            let turn: SessionTurn = turn.parse()?;
            self.retention.forget_question(&turn.question_id).await?;
            Document::delete(&self.table, &session_key(owner, &turn.session, turn.at))
                .await
                .map(|()| self.retention.count_erasure())
        };
        futures::stream::iter(turns).map(clear).buffer_unordered(AT_ONCE).try_collect().await
    }
}
