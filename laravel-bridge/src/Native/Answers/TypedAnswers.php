<?php

// Generated from the Rust answer types by bin/generate-answers. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

use QueenMonitor\Native\Unavailable;

/** A method for each request, which gives its answer as an object. */
trait TypedAnswers
{
    /**
     * @param array<string, mixed> $parameters
     * @return array<string, mixed>
     * @throws Unavailable
     */
    abstract public function ask(string $ask, array $parameters = []): array;

    /**
     * @param array<string, mixed> $parameters
     * @throws Unavailable
     */
    public function refresh(array $parameters = []): Refreshed
    {
        return Refreshed::from($this->ask('refresh', $parameters));
    }

    /**
     * @param array<string, mixed> $parameters
     * @throws Unavailable
     */
    public function jobs(array $parameters = []): JobsReport
    {
        return JobsReport::from($this->ask('jobs', $parameters));
    }

    /**
     * @param array<string, mixed> $parameters
     * @throws Unavailable
     */
    public function failures(array $parameters = []): FailuresReport
    {
        return FailuresReport::from($this->ask('failures', $parameters));
    }

    /**
     * @param array<string, mixed> $parameters
     * @throws Unavailable
     */
    public function job(array $parameters = []): JobReport
    {
        return JobReport::from($this->ask('job', $parameters));
    }

    /**
     * @param array<string, mixed> $parameters
     * @throws Unavailable
     */
    public function copies(array $parameters = []): Copies
    {
        return Copies::from($this->ask('copies', $parameters));
    }

    /**
     * @param array<string, mixed> $parameters
     * @throws Unavailable
     */
    public function history(array $parameters = []): HistoryReport
    {
        return HistoryReport::from($this->ask('history', $parameters));
    }

    /**
     * @param array<string, mixed> $parameters
     * @throws Unavailable
     */
    public function profile(array $parameters = []): ProfileReport
    {
        return ProfileReport::from($this->ask('profile', $parameters));
    }

    /**
     * @param array<string, mixed> $parameters
     * @throws Unavailable
     */
    public function exportProfile(array $parameters = []): ProfileExport
    {
        return ProfileExport::from($this->ask('export_profile', $parameters));
    }

    /**
     * @param array<string, mixed> $parameters
     * @throws Unavailable
     */
    public function fleet(array $parameters = []): Fleet
    {
        return Fleet::from($this->ask('fleet', $parameters));
    }

    /**
     * @param array<string, mixed> $parameters
     * @throws Unavailable
     */
    public function workers(array $parameters = []): WorkersReport
    {
        return WorkersReport::from($this->ask('workers', $parameters));
    }

    /**
     * @param array<string, mixed> $parameters
     * @throws Unavailable
     */
    public function supervisors(array $parameters = []): Supervisors
    {
        return Supervisors::from($this->ask('supervisors', $parameters));
    }

    /**
     * @param array<string, mixed> $parameters
     * @throws Unavailable
     */
    public function health(array $parameters = []): Health
    {
        return Health::from($this->ask('health', $parameters));
    }

    /**
     * @param array<string, mixed> $parameters
     * @throws Unavailable
     */
    public function applications(array $parameters = []): Applications
    {
        return Applications::from($this->ask('applications', $parameters));
    }

    /**
     * @param array<string, mixed> $parameters
     * @throws Unavailable
     */
    public function tables(array $parameters = []): Tables
    {
        return Tables::from($this->ask('tables', $parameters));
    }

    /**
     * @param array<string, mixed> $parameters
     * @throws Unavailable
     */
    public function backlog(array $parameters = []): Backlog
    {
        return Backlog::from($this->ask('backlog', $parameters));
    }

    /**
     * @param array<string, mixed> $parameters
     * @throws Unavailable
     */
    public function brokerQueues(array $parameters = []): BrokerQueues
    {
        return BrokerQueues::from($this->ask('broker_queues', $parameters));
    }

    /**
     * @param array<string, mixed> $parameters
     * @throws Unavailable
     */
    public function monitoredTags(array $parameters = []): MonitoredTags
    {
        return MonitoredTags::from($this->ask('monitored_tags', $parameters));
    }

    /**
     * @param array<string, mixed> $parameters
     * @throws Unavailable
     */
    public function monitorTag(array $parameters = []): MonitoredTags
    {
        return MonitoredTags::from($this->ask('monitor_tag', $parameters));
    }

    /**
     * @param array<string, mixed> $parameters
     * @throws Unavailable
     */
    public function unmonitorTag(array $parameters = []): MonitoredTags
    {
        return MonitoredTags::from($this->ask('unmonitor_tag', $parameters));
    }

    /**
     * @param array<string, mixed> $parameters
     * @throws Unavailable
     */
    public function taggedJobs(array $parameters = []): TaggedJobs
    {
        return TaggedJobs::from($this->ask('tagged_jobs', $parameters));
    }

    /**
     * @param array<string, mixed> $parameters
     * @throws Unavailable
     */
    public function prune(array $parameters = []): Pruned
    {
        return Pruned::from($this->ask('prune', $parameters));
    }

    /**
     * @param array<string, mixed> $parameters
     * @throws Unavailable
     */
    public function sight(array $parameters = []): Sight
    {
        return Sight::from($this->ask('sight', $parameters));
    }

    /**
     * @param array<string, mixed> $parameters
     * @throws Unavailable
     */
    public function watchedQueues(array $parameters = []): WatchedQueues
    {
        return WatchedQueues::from($this->ask('watched_queues', $parameters));
    }

    /**
     * @param array<string, mixed> $parameters
     * @throws Unavailable
     */
    public function judge(array $parameters = []): Judgement
    {
        return Judgement::from($this->ask('judge', $parameters));
    }

    /**
     * @param array<string, mixed> $parameters
     * @throws Unavailable
     */
    public function check(array $parameters = []): CheckResult
    {
        return CheckResult::from($this->ask('check', $parameters));
    }

    /**
     * @param array<string, mixed> $parameters
     * @throws Unavailable
     */
    public function settle(array $parameters = []): KeptState
    {
        return KeptState::from($this->ask('settle', $parameters));
    }

    /**
     * @param array<string, mixed> $parameters
     * @throws Unavailable
     */
    public function alerts(array $parameters = []): AlertListing
    {
        return AlertListing::from($this->ask('alerts', $parameters));
    }

    /**
     * @param array<string, mixed> $parameters
     * @throws Unavailable
     */
    public function silence(array $parameters = []): Silenced
    {
        return Silenced::from($this->ask('silence', $parameters));
    }

    /**
     * @param array<string, mixed> $parameters
     * @throws Unavailable
     */
    public function unsilence(array $parameters = []): KeptState
    {
        return KeptState::from($this->ask('unsilence', $parameters));
    }

    /**
     * @param array<string, mixed> $parameters
     * @throws Unavailable
     */
    public function acknowledge(array $parameters = []): KeptState
    {
        return KeptState::from($this->ask('acknowledge', $parameters));
    }

    /**
     * @param array<string, mixed> $parameters
     * @throws Unavailable
     */
    public function closeIncident(array $parameters = []): KeptState
    {
        return KeptState::from($this->ask('close_incident', $parameters));
    }

    /**
     * @param array<string, mixed> $parameters
     * @throws Unavailable
     */
    public function failedJobs(array $parameters = []): FailedMatches
    {
        return FailedMatches::from($this->ask('failed_jobs', $parameters));
    }

    /**
     * @param array<string, mixed> $parameters
     * @throws Unavailable
     */
    public function arguments(array $parameters = []): Arguments
    {
        return Arguments::from($this->ask('arguments', $parameters));
    }

    /**
     * @param array<string, mixed> $parameters
     * @throws Unavailable
     */
    public function range(array $parameters = []): Range
    {
        return Range::from($this->ask('range', $parameters));
    }

    /**
     * @param array<string, mixed> $parameters
     * @throws Unavailable
     */
    public function drain(array $parameters = []): BacklogReport
    {
        return BacklogReport::from($this->ask('drain', $parameters));
    }

    /**
     * @param array<string, mixed> $parameters
     * @throws Unavailable
     */
    public function batches(array $parameters = []): BatchLines
    {
        return BatchLines::from($this->ask('batches', $parameters));
    }

    /**
     * @param array<string, mixed> $parameters
     * @throws Unavailable
     */
    public function lockSearch(array $parameters = []): LockSearch
    {
        return LockSearch::from($this->ask('lock_search', $parameters));
    }

    /**
     * @param array<string, mixed> $parameters
     * @throws Unavailable
     */
    public function lockClaims(array $parameters = []): LockClaims
    {
        return LockClaims::from($this->ask('lock_claims', $parameters));
    }

    /**
     * @param array<string, mixed> $parameters
     * @throws Unavailable
     */
    public function locks(array $parameters = []): LockReport
    {
        return LockReport::from($this->ask('locks', $parameters));
    }

    /**
     * @param array<string, mixed> $parameters
     * @throws Unavailable
     */
    public function recordAction(array $parameters = []): ActionRecorded
    {
        return ActionRecorded::from($this->ask('record_action', $parameters));
    }

    /**
     * @param array<string, mixed> $parameters
     * @throws Unavailable
     */
    public function claim(array $parameters = []): Claims
    {
        return Claims::from($this->ask('claim', $parameters));
    }

    /**
     * @param array<string, mixed> $parameters
     * @throws Unavailable
     */
    public function claims(array $parameters = []): Claims
    {
        return Claims::from($this->ask('claims', $parameters));
    }

    /**
     * @param array<string, mixed> $parameters
     * @throws Unavailable
     */
    public function sendForm(array $parameters = []): SentForm
    {
        return SentForm::from($this->ask('send_form', $parameters));
    }

    /**
     * @param array<string, mixed> $parameters
     * @throws Unavailable
     */
    public function answerForm(array $parameters = []): SentForm
    {
        return SentForm::from($this->ask('answer_form', $parameters));
    }

    /**
     * @param array<string, mixed> $parameters
     * @throws Unavailable
     */
    public function stopAction(array $parameters = []): ActionRecorded
    {
        return ActionRecorded::from($this->ask('stop_action', $parameters));
    }

    /**
     * @param array<string, mixed> $parameters
     * @throws Unavailable
     */
    public function actions(array $parameters = []): ActionListing
    {
        return ActionListing::from($this->ask('actions', $parameters));
    }
}
