#include "ledger/ledger.hpp"

#include "guard/guard.hpp"
#include "support.hpp"

namespace ds {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

constexpr Time monday{1000h};
constexpr Time tuesday = monday + 24h;

Record page_saying(std::string text) {
    return {.url = "u",
            .status = status::ok,
            .etag = "e",
            .fields = Fields{{"body", {std::move(text)}}}};
}

Record answer(int64_t code, Op op) {
    return {
        .url = "u", .op = op, .status = code, .etag = "other", .reason = Reason{.code = "http"}};
}

Page after(const Page& old, const Record& record, Time time = tuesday, Seconds hold_bad = {}) {
    return plan_update(old, record, time, hold_bad).page;
}

TEST(NextState, OnlyAPutOrADeleteChangesTheDocument) {
    const Page indexed = after({}, page_saying("a"), monday);
    const Page failing = after(indexed, answer(503, Op::keep), monday);
    const Page gone = after(indexed, answer(404, Op::remove), monday);
    for (const Page& old : {Page(), indexed, failing, gone}) {
        EXPECT_EQ(after(old, page_saying("a")).hash, indexed.hash);
        EXPECT_EQ(after(old, answer(304, Op::keep)).hash, old.hash);
        EXPECT_EQ(after(old, answer(503, Op::keep)).hash, old.hash);
        EXPECT_EQ(after(old, answer(503, Op::keep)).etag, old.etag);
        EXPECT_FALSE(after(old, answer(404, Op::remove)).has_document());
        EXPECT_EQ(after(old, answer(404, Op::remove)).etag, "");
        EXPECT_FALSE(after(old, answer(304, Op::keep)).failure);
    }
}

TEST(NextState, AnUnchangedDocumentIsNotStoredAgain) {
    const Page indexed = after({}, page_saying("a"), monday);
    const Update again = plan_update(indexed, page_saying("a"), tuesday);
    EXPECT_EQ(again.document, "");
    EXPECT_EQ(again.page.indexed, monday);
    EXPECT_EQ(again.page.checked, tuesday);
    EXPECT_NE(plan_update(indexed, page_saying("b"), tuesday).document, "");
}

TEST(NextState, AFailureKeepsItsFirstTimeUntilHoldBadHrefsEndsIt) {
    const Page failing = after(after({}, page_saying("a"), monday), answer(503, Op::keep), monday);
    EXPECT_EQ(after(failing, answer(500, Op::keep)).failing_since, monday);
    EXPECT_TRUE(after(failing, answer(503, Op::keep), tuesday, 25h).has_document());
    EXPECT_FALSE(after(failing, answer(503, Op::keep), tuesday, 24h).has_document());
    EXPECT_EQ(after(after(failing, answer(404, Op::remove), monday), answer(404, Op::remove))
                  .failing_since,
              monday);
}

TEST(Ledgers, APageComesBackAsItWasStored) {
    const ScratchFolder scratch;
    Ledger ledger(scratch.path() / "ledger.db", Ledger::Access::create);
    Record record = page_saying("a");
    record.warnings = {"one", "two"};
    record.links = {{"http://h/a", LinkRel::canonical},
                    {.url = "http://h/ab", .rel = LinkRel::other, .other_rel = "author"}};
    Update update = plan_update(after({.url = "u"}, answer(503, Op::keep)), record, monday);
    ledger.begin();
    ledger.apply(update);
    ledger.commit();
    EXPECT_EQ(ledger.find("u"), update.page);
    EXPECT_EQ(ledger.links(update.page.id), record.links);
}

TEST(Ledgers, ChangeNumbersRiseEvenAfterPruning) {
    const ScratchFolder scratch;
    Ledger ledger(scratch.path() / "ledger.db", Ledger::Access::create);
    for (uint64_t round = 0; round < 2; ++round) {
        ledger.begin();
        Update update = plan_update(ledger.find("u"), page_saying("a"), monday);
        ledger.apply(update);
        ledger.erase(update.page);
        ledger.commit();
        EXPECT_EQ(ledger.changes_after(0, 1000).at(0).number, 2 * round + 2);
        ledger.prune(ledger.last_change());
        EXPECT_TRUE(ledger.changes_after(0, 1000).empty());
    }
}

std::vector<Proposal> each_of(size_t count, Proposal proposal) {
    std::vector<Proposal> proposals;
    for (size_t i = 1; i <= count; ++i) {
        proposal.url = fmt::format("http://h/{}", i);
        proposal.before = i;
        proposals.push_back(proposal);
    }
    return proposals;
}

std::string objection(const std::vector<Proposal>& proposals, const SourceFacts& facts) {
    return judge_proposals(proposals, facts).objection.value_or("");
}

TEST(DeletionGuard, BothTheShareAndTheCountMustBeExceeded) {
    EXPECT_EQ(objection(each_of(10, {}), {.documents = 12}), "");
    EXPECT_EQ(objection(each_of(11, {}), {.documents = 44}), "");
    EXPECT_THAT(objection(each_of(11, {}), {.documents = 43}), HasSubstr("11 of its 43"));
}

TEST(DeletionGuard, AllOfASourceIsTooMuchHoweverSmall) {
    EXPECT_THAT(objection(each_of(1, {}), {.documents = 1}), HasSubstr("everything"));
}

TEST(DeletionGuard, MovedDocumentsAndOrdinaryEditsAreNoLoss) {
    SourceFacts facts{.documents = 40};
    std::vector<Proposal> edits = each_of(20, {});
    for (Proposal& edit : edits) {
        facts.added.push_back(edit.before);
        edit.after = edit.likeness = edit.before + 100;
    }
    EXPECT_EQ(objection(each_of(20, {}), facts), "");
    EXPECT_EQ(objection(edits, {.documents = 20}), "");
}

TEST(DeletionGuard, TurningIntoOnePageCountsAsLoss) {
    EXPECT_THAT(objection(each_of(11, {.after = 99, .likeness = 99}), {.documents = 20}),
                HasSubstr("same page"));
}

TEST(DeletionGuard, OnePageMayGoBehindALoginButNotTwo) {
    const Proposal walled{.redirect = "http://h/signin?next=x", .signin = true};
    EXPECT_EQ(objection(each_of(1, walled), {.documents = 100}), "");
    EXPECT_THAT(objection(each_of(2, walled), {.documents = 100}),
                HasSubstr("http://h/signin, which is likely a login page"));
}

}  // namespace
}  // namespace ds
