//! One handler for each RPC: read the request, call the service, write the reply.

use std::{sync::Arc, time::Instant};

use futures_util::{StreamExt, TryStreamExt, stream::BoxStream};
use tonic::{Code, Request, Response, Status};
use tracing::Instrument;

use super::{
    leases::{show_leases, show_leases_of_page},
    watch::watch,
};
use crate::{
    api::{self, v1::*},
    invalid::quoted,
    service::{Error, Service},
};

pub struct Handlers(pub Arc<Service>);

type Reply<T> = Result<Response<T>, Status>;

/// Runs one call in a span of its own.
async fn call<T>(method: &str, study: &str, work: impl Future<Output = Result<T, Error>>) -> Reply<T> {
    let (span, start) = (tracing::info_span!("call", method, study = %quoted(study)), Instant::now());
    let reply = work.instrument(span.clone()).await.map(Response::new).map_err(Status::from);
    span.in_scope(|| match &reply {
        Ok(_) => tracing::debug!(elapsed = ?start.elapsed(), "answered"),
        Err(status) if matches!(status.code(), Code::Internal | Code::Unavailable | Code::DataLoss) => {
            tracing::error!(code = ?status.code(), cause = ?status.message(), "failed");
        }
        Err(status) => tracing::info!(code = ?status.code(), cause = ?status.message(), "refused"),
    });
    reply
}

#[tonic::async_trait]
impl optimizer_server::Optimizer for Handlers {
    async fn create_study(&self, request: Request<CreateStudyRequest>) -> Reply<CreateStudyResponse> {
        let name = request.get_ref().spec.as_ref().map(|spec| spec.name.clone()).unwrap_or_default();
        call("CreateStudy", &name, async {
            let study = self.0.create(api::read_spec(request.into_inner().spec)?).await?;
            Ok(CreateStudyResponse { study: Some(api::study(&study)), warnings: Vec::new() })
        })
        .await
    }

    async fn get_study(&self, request: Request<GetStudyRequest>) -> Reply<GetStudyResponse> {
        let name = &request.get_ref().study;
        call("GetStudy", name, async { Ok(GetStudyResponse { study: Some(api::study(&*self.0.study(name).await?)) }) })
            .await
    }

    async fn list_studies(&self, request: Request<ListStudiesRequest>) -> Reply<ListStudiesResponse> {
        let ListStudiesRequest { page_size, page_token } = request.into_inner();
        call("ListStudies", "", async {
            let (summaries, more) = self.0.list(&page_token, api::page_size(page_size)).await?;
            Ok(api::list_studies(summaries, more))
        })
        .await
    }

    async fn delete_study(&self, request: Request<DeleteStudyRequest>) -> Reply<DeleteStudyResponse> {
        let name = &request.get_ref().study;
        call("DeleteStudy", name, async { self.0.delete(name).await.map(|()| DeleteStudyResponse {}) }).await
    }

    async fn update_study(&self, request: Request<UpdateStudyRequest>) -> Reply<UpdateStudyResponse> {
        let name = request.get_ref().study.clone();
        call("UpdateStudy", &name, async {
            let (revision, key) = api::read_update(request.into_inner())?;
            self.0.update(&name, revision, key, api::check_spec_size).await.map(api::update_reply)
        })
        .await
    }

    async fn add_candidates(&self, request: Request<AddCandidatesRequest>) -> Reply<AddCandidatesResponse> {
        let name = request.get_ref().study.clone();
        call("AddCandidates", &name, async {
            self.0.add_candidates(&name, api::read_candidates(request.into_inner())?).await.map(api::candidates_reply)
        })
        .await
    }

    async fn ask(&self, request: Request<AskRequest>) -> Reply<AskResponse> {
        let name = request.get_ref().study.clone();
        let write = if request.get_ref().preview { api::preview_reply } else { api::ask_reply };
        call("Ask", &name, async {
            let answer = self.0.ask(&name, api::read_ask(request.into_inner())?).await?;
            let (study, mut reply) = (answer.study.clone(), write(answer));
            show_leases(&self.0, &study, &mut reply.trials).await.map(|()| reply)
        })
        .await
    }

    async fn amend(&self, request: Request<AmendRequest>) -> Reply<AmendResponse> {
        let name = request.get_ref().study.clone();
        call("Amend", &name, async {
            let (amend, key) = api::read_amend(request.into_inner())?;
            self.0.amend(&name, amend, key).await.map(api::amend_reply)
        })
        .await
    }

    async fn diagnose(&self, request: Request<DiagnoseRequest>) -> Reply<DiagnoseResponse> {
        let name = &request.get_ref().study;
        call("Diagnose", name, async { self.0.diagnose(name).await.map(api::diagnose_reply) }).await
    }

    async fn renew(&self, request: Request<RenewRequest>) -> Reply<RenewResponse> {
        let RenewRequest { study: name, trials } = request.into_inner();
        call("Renew", &name, async { self.0.renew(&name, trials).await.map(|closed| RenewResponse { closed }) }).await
    }

    type WatchStream = BoxStream<'static, Result<WatchResponse, Status>>;

    async fn watch(&self, request: Request<WatchRequest>) -> Reply<Self::WatchStream> {
        let request = request.into_inner();
        call("Watch", &request.study, async { Ok(watch(&self.0, &request).await?.err_into().boxed()) }).await
    }

    async fn tell(&self, request: Request<TellRequest>) -> Reply<TellResponse> {
        let name = request.get_ref().study.clone();
        call("Tell", &name, async {
            let (told, key) = api::read_tell(request.into_inner())?;
            self.0.tell(&name, told, key).await.map(api::tell_reply)
        })
        .await
    }

    async fn tell_batch(&self, request: Request<TellBatchRequest>) -> Reply<TellBatchResponse> {
        let name = request.get_ref().study.clone();
        call("TellBatch", &name, async {
            let (told, key) = api::read_tell_batch(request.into_inner())?;
            self.0.tell(&name, told, key).await.map(api::tell_batch_reply)
        })
        .await
    }

    async fn get_trial(&self, request: Request<GetTrialRequest>) -> Reply<GetTrialResponse> {
        let GetTrialRequest { study: name, trial } = request.into_inner();
        call("GetTrial", &name, async {
            let study = self.0.study(&name).await?;
            let mut reply = api::get_trial_reply(&study, trial)?;
            show_leases(&self.0, &study, reply.trial.as_mut_slice()).await.map(|()| reply)
        })
        .await
    }

    async fn list_trials(&self, request: Request<ListTrialsRequest>) -> Reply<ListTrialsResponse> {
        let request = request.into_inner();
        call("ListTrials", &request.study, async {
            let study = self.0.study(&request.study).await?;
            show_leases_of_page(&self.0, &study, api::list_trials(&study, &request)?).await
        })
        .await
    }

    async fn best(&self, request: Request<BestRequest>) -> Reply<BestResponse> {
        let name = &request.get_ref().study;
        call("Best", name, async { self.0.best(name).await.map(|(study, best)| api::best_reply(&study, best)) }).await
    }

    async fn predict(&self, request: Request<PredictRequest>) -> Reply<PredictResponse> {
        let name = request.get_ref().study.clone();
        call("Predict", &name, async {
            let (points, rule) = api::read_predict(request.into_inner())?;
            self.0.predict(&name, points, rule).await.map(api::predict_reply)
        })
        .await
    }
}
