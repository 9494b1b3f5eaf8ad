//! `hoshi.v1.EnforcementService`.

use hoshi_proto::v1::enforcement_service_server::EnforcementService;
use hoshi_proto::v1::*;
use hoshi_proto::{Language, Refusal, field, time};
use hoshi_server::Caller;
use tonic::{Request, Response, Status};

use crate::club::Handle;
use crate::feed::{Item, Kind};
use crate::request;

type Answer<T> = Result<Response<T>, Status>;

#[tonic::async_trait]
impl EnforcementService for Handle {
    async fn get_evidence(
        &self,
        request: Request<GetEvidenceRequest>,
    ) -> Answer<GetEvidenceResponse> {
        let (caller, request) = Caller::of(request)?;
        let record = self.read_game(&caller, &request.game_id).await?;
        Ok(Response::new(GetEvidenceResponse {
            game: self.show(&record),
            chat_messages: self.chat_messages(&record).await?,
            afterwords: self.show_afterwords(&record, Language::current()).await?,
        }))
    }

    async fn restrict(&self, request: Request<RestrictRequest>) -> Answer<RestrictResponse> {
        let request = request.into_inner();
        let player = field::player_id(&request.player_id, "player_id")?;
        let sanction = id(&request.sanction_id, "sanction_id")?;
        let suspension = match field::known(request.restriction, "restriction")? {
            Restriction::Unspecified => return Err(field::missing("restriction").into()),
            restriction => restriction == Restriction::Suspension,
        };
        let end = field::required(request.end_time, "end_time")?;
        let end_ms = (!request.lifted).then_some(time::timestamp_ms(end));
        self.set_restriction(player, sanction, suspension, end_ms).await.map_err(Refusal::from)?;
        Ok(Response::new(RestrictResponse {}))
    }

    async fn remove_afterword(
        &self,
        request: Request<RemoveAfterwordRequest>,
    ) -> Answer<RemoveAfterwordResponse> {
        let (caller, request) = Caller::of(request)?;
        let record = self.read_game(&caller, &request.game_id).await?;
        if let Some(author) = record.seat_of(id(&request.author, "author")?) {
            self.erase_afterword(&record, author).await?;
        }
        Ok(Response::new(RemoveAfterwordResponse {}))
    }

    async fn send_notice(&self, request: Request<SendNoticeRequest>) -> Answer<SendNoticeResponse> {
        let request = request.into_inner();
        let player = field::player_id(&request.player_id, "player_id")?;
        let notice = field::required(request.notice, "notice")?;
        let kind = match field::known(notice.kind, "notice.kind")? {
            NoticeKind::Unspecified => return Err(field::missing("notice.kind").into()),
            NoticeKind::ComplaintAnswered => Kind::ComplaintAnswered,
            NoticeKind::Sanction => Kind::Sanction,
        };
        let item = Item::new(
            kind,
            id(&notice.subject_id, "notice.subject_id")?,
            self.now_ms(self.shard_of(player)),
            0,
        );
        let source =
            format!("notice:{:032x}", request::digest(&[id(&request.request_id, "request_id")?]));
        self.tell(player, &source, &[item]).await.map_err(Refusal::from)?;
        Ok(Response::new(SendNoticeResponse {}))
    }
}

fn id<'a>(text: &'a str, name: &str) -> Result<&'a str, Refusal> {
    field::text(text, 128, name)
}
