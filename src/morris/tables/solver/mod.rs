//! Solving tables by retrograde analysis. `spec/solver.md` explains the method.

mod captures;
mod context;
mod crossing;
mod error;
mod grades;
mod kernels;
mod look_ahead;
mod membership;
mod news;
mod packing;
mod plan;
mod plane;
mod retraction;
mod retrograde;
mod undecided;

use std::collections::HashMap;

pub use error::SolveError;
pub use kernels::Kernels;
pub use plan::Plan;

use self::context::Context;
use self::grades::{Counts, Grades, Solved};
use self::plan::Job;
use super::file::Image;
use super::material::Material;
use super::set::Tables;
use crate::morris::hardware::cpu::{Cpu, Portable};

/// What a solve has to show as it goes.
pub enum Event {
    /// One of the wanted tables is ready to be stored.
    Table(Box<Product>),
    /// This much more of [`Plan::work`] is done.
    Progress(u64),
}

pub struct Product {
    pub material: Material,
    pub image: Image,
    pub counts: Counts,
    /// The longest distance within the limit.
    pub longest: u8,
}

/// Carries out a plan on the current thread pool. `existing` holds the tables that it builds on.
pub fn solve<E: From<SolveError>>(
    plan: &Plan,
    existing: &Tables,
    kernels: Kernels,
    emit: &mut dyn FnMut(Event) -> Result<(), E>,
) -> Result<(), E> {
    match kernels.tuned() {
        Some(cpu) => run(&Context::new(cpu, existing), plan, existing, emit),
        None => run(&Context::new(Portable, existing), plan, existing, emit),
    }
}

fn run<C: Cpu, E: From<SolveError>>(
    context: &Context<C>,
    plan: &Plan,
    existing: &Tables,
    emit: &mut dyn FnMut(Event) -> Result<(), E>,
) -> Result<(), E> {
    let mut held = HashMap::new();
    for step in &plan.steps {
        for solved in do_job(context, step.job, &held, existing)? {
            let material = solved.grades.material;
            if plan.wanted.contains(&material) {
                let image = packing::pack(context, &existing.identity(material), &solved)
                    .map_err(SolveError::from)?;
                let (counts, longest) = (solved.grades.count(context), solved.longest);
                emit(Event::Table(Box::new(Product {
                    material,
                    image,
                    counts,
                    longest,
                })))?;
            }
            held.insert(material, solved.grades);
        }
        held.retain(|material, _| !step.last_use_of.contains(material));
        emit(Event::Progress(step.work))?;
    }
    Ok(())
}

fn do_job<C: Cpu>(
    context: &Context<C>,
    job: Job,
    held: &HashMap<Material, Grades>,
    existing: &Tables,
) -> Result<Vec<Solved>, SolveError> {
    let captured = |material: Material| {
        material
            .after_capture(context.variant)
            .map(|after| &held[&after])
    };
    let grades = match job {
        Job::Pair(_) => {
            let tables: Vec<_> = job
                .outputs()
                .into_iter()
                .map(|table| (table, captured(table)))
                .collect();
            return retrograde::solve_pair(context, &tables);
        }
        Job::Placing(table) => look_ahead::look_ahead(
            context,
            table,
            &held[&table.after_quiet_move()],
            captured(table),
        )?,
        Job::Restore(table) => packing::restore(context, table, existing)?,
    };
    Ok(vec![Solved {
        grades,
        distances: None,
        longest: 1,
    }])
}
