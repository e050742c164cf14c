//! Answers queries in order, on a world that edits among them may change.

use std::io::BufRead;
use std::time::Instant;

use clearway::{Cause, Edit, Path, Point, Query, QueryError, QueryLine, Request, RequestLine, World};

use crate::answers::{Printer, path_of};
use crate::explain::Explainer;
use crate::output::{Failure, Outcome, Output, note};

/// Queries are answered this many at a time, so that a long file neither waits nor fills memory.
const BATCH: usize = 4096;

pub struct AskedQuery {
    pub ends: [Point; 2],
    pub radius: f64,
    id: Option<String>,
}

pub struct Session {
    pub world: World,
    pub query: Query,
    /// For the lines that give none.
    pub radius: f64,
    pub printer: Printer,
    pub explainer: Option<Explainer>,
    /// Each query so far and its path, if they are to be drawn.
    pub drawn: Option<Vec<(AskedQuery, Option<Path>)>>,
}

impl Session {
    /// The inner error is the lack of a route.
    pub fn answer_one(
        &mut self,
        output: &mut Output,
        ends @ [from, to]: [Point; 2],
        via: &[Point],
    ) -> Outcome<Result<(), QueryError>> {
        let (world, query) = (&self.world, &self.query);
        for stop in via.iter().filter(|&&stop| world.nearest(stop, query) == Err(QueryError::StartOffMap)) {
            note(format_args!("The agent fits nowhere within the snap distance of --via {stop:?}."));
        }
        let answer =
            if via.is_empty() { world.path(from, to, query) } else { world.path_via(from, via, to, query) };
        self.print(output, AskedQuery { ends, radius: self.radius, id: None }, &answer)?;
        if matches!(answer, Err(QueryError::StartOffMap | QueryError::GoalOffMap)) && self.explainer.is_none()
        {
            let nearest = self.world.explain(from, to, &self.query).ok().flatten();
            nearest
                .iter()
                .filter(|why| why.cause == Cause::OffMap)
                .for_each(|why| note(self.printer.describe(why)));
        }
        Ok(answer.map(drop))
    }

    pub fn answer_file(
        &mut self,
        output: &mut Output,
        file: &std::path::Path,
        lines: Vec<RequestLine>,
    ) -> Outcome {
        let (dimensions, mut batch) = (self.world.bounds()[0].len(), Vec::new());
        let is_odd = |line: &&RequestLine| matches!(line.request, Ok(Request::Path(query)) if query.from.len() != dimensions);
        if let Some(RequestLine { line, .. }) = lines.iter().find(is_odd) {
            let file = file.display();
            return Err(Failure::Usage(format!(
                "{file}: line {line}: a point in this world has {dimensions} numbers"
            )));
        }
        for line in lines {
            if batch.len() == BATCH || !matches!(line.request, Ok(Request::Path(_))) {
                self.answer_batch(output, std::mem::take(&mut batch))?;
            }
            match line.request {
                Ok(Request::Path(query)) => batch.push(self.asked(query, line.id)),
                _ => self.answer_line(output, line)?,
            }
        }
        self.answer_batch(output, batch)
    }

    /// A bad line gets an error for its answer, and the next is read.
    pub fn answer_stream(&mut self, output: &mut Output, input: impl BufRead) -> Outcome {
        clearway::stream_requests(input).try_for_each(|line| {
            self.answer_line(
                output,
                line.map_err(|error| Failure::Usage(format!("standard input: {error}")))?,
            )?;
            output.flush()
        })
    }

    fn answer_line(&mut self, output: &mut Output, RequestLine { request, id, .. }: RequestLine) -> Outcome {
        let outcome = match request {
            Ok(Request::Path(query)) => {
                let asked = self.asked(query, id.clone());
                let answer = self.world.path(query.from, query.to, &self.query.radius(asked.radius));
                self.print(output, asked, &answer)
            }
            Ok(Request::Edit(edit)) => self.edit(output, id.as_deref(), &edit),
            Ok(_) => Err(Failure::Usage("this command cannot answer that kind of line".into())),
            Err(error) => Err(error.into()),
        };
        match outcome {
            Err(Failure::Usage(message)) => self.printer.print_error(output, id.as_deref(), &message),
            outcome => outcome,
        }
    }

    fn edit(&mut self, output: &mut Output, id: Option<&str>, edit: &Edit) -> Outcome {
        let started = Instant::now();
        self.world.edit(edit)?;
        self.printer.print_edit(output, id, started.elapsed())
    }

    fn asked(&self, query: QueryLine, id: Option<String>) -> AskedQuery {
        AskedQuery { ends: [query.from, query.to], radius: query.radius.unwrap_or(self.radius), id }
    }

    fn answer_batch(&mut self, output: &mut Output, batch: Vec<AskedQuery>) -> Outcome {
        let queries: Vec<_> = batch
            .iter()
            .map(|asked| (asked.ends[0], asked.ends[1], self.query.radius(asked.radius)))
            .collect();
        batch
            .into_iter()
            .zip(self.world.paths(&queries))
            .try_for_each(|(asked, answer)| self.print(output, asked, &answer))
    }

    fn print(
        &mut self,
        output: &mut Output,
        asked: AskedQuery,
        answer: &Result<Path, QueryError>,
    ) -> Outcome {
        let (query, explainer) =
            (self.query.radius(asked.radius), self.explainer.as_mut().filter(|_| answer.is_err()));
        let why =
            explainer.map_or(Ok(None), |explainer| explainer.explain(&self.world, asked.ends, &query))?;
        self.printer.print(output, &self.world, asked.id.as_deref(), answer, why)?;
        if let Some(drawn) = &mut self.drawn {
            drawn.push((asked, path_of(answer).cloned()));
        }
        Ok(())
    }
}
