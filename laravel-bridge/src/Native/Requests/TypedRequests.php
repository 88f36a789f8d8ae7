<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Answers;
use QueenMonitor\Native\Request;
use QueenMonitor\Native\Unavailable;

/** A method for each request. */
trait TypedRequests
{
    /**
     * @template T
     * @param Request<T> $request
     * @return T
     * @throws Unavailable
     */
    abstract public function ask(Request $request): mixed;

    /**
     * Publishes this host's spool and folds, so that what is read next is current.
     * @throws Unavailable
     */
    public function refresh(): Answers\Refreshed
    {
        return $this->ask(new RefreshRequest());
    }

    /**
     * @param string $window
     * @param ?int $since
     * @param ?int $until
     * @param ?string $queue
     * @param ?string $class
     * @param bool $charts
     * @throws Unavailable
     */
    public function jobs(string $window = '1h', ?int $since = null, ?int $until = null, ?string $queue = null, ?string $class = null, bool $charts = false): Answers\JobsReport
    {
        return $this->ask(new JobsRequest($window, $since, $until, $queue, $class, $charts));
    }

    /**
     * @param string $window
     * @param ?int $since
     * @param ?int $until
     * @param ?string $class
     * @param ?string $search
     * @throws Unavailable
     */
    public function failures(string $window = '1h', ?int $since = null, ?int $until = null, ?string $class = null, ?string $search = null): Answers\FailuresReport
    {
        return $this->ask(new FailuresRequest($window, $since, $until, $class, $search));
    }

    /**
     * @throws Unavailable
     */
    public function fleet(): Answers\Fleet
    {
        return $this->ask(new FleetRequest());
    }

    /**
     * @throws Unavailable
     */
    public function workers(): Answers\WorkersReport
    {
        return $this->ask(new WorkersRequest());
    }

    /**
     * @throws Unavailable
     */
    public function supervisors(): Answers\Supervisors
    {
        return $this->ask(new SupervisorsRequest());
    }

    /**
     * What only the application can find out for a scrape.
     * @param list<QueueProbe> $probes
     * @param ?Horizon $horizon
     * @param bool $byScraper
     * @param list<array{string, string}> $aliases
     * @throws Unavailable
     */
    public function metrics(array $probes = [], ?Horizon $horizon = null, bool $byScraper = false, array $aliases = []): string
    {
        return $this->ask(new MetricsRequest($probes, $horizon, $byScraper, $aliases));
    }

    /**
     * @param string $class
     * @param string $window
     * @param ?int $since
     * @param ?int $until
     * @param ?FlameView $flame
     * @param ?AlertConfig $alerts
     * @throws Unavailable
     */
    public function profile(string $class = '', string $window = '1h', ?int $since = null, ?int $until = null, ?FlameView $flame = null, ?AlertConfig $alerts = null): Answers\ProfileReport
    {
        return $this->ask(new ProfileRequest($class, $window, $since, $until, $flame, $alerts));
    }

    /**
     * @param string $class
     * @param string $window
     * @param ?int $since
     * @param ?int $until
     * @param string $format
     * @throws Unavailable
     */
    public function exportProfile(string $class, string $window, ?int $since, ?int $until, string $format): Answers\ProfileExport
    {
        return $this->ask(new ExportProfileRequest($class, $window, $since, $until, $format));
    }

    /**
     * Forgets what the filter matches.
     * @param ?string $connection
     * @param ?string $queue
     * @param ?string $class
     * @param bool $dryRun
     * @throws Unavailable
     */
    public function prune(?string $connection = null, ?string $queue = null, ?string $class = null, bool $dryRun = false): Answers\Pruned
    {
        return $this->ask(new PruneRequest($connection, $queue, $class, $dryRun));
    }

    /**
     * @param string $jobId
     * @throws Unavailable
     */
    public function job(string $jobId): Answers\JobReport
    {
        return $this->ask(new JobRequest($jobId));
    }

    /**
     * Horizon's copies of failed jobs.
     * @throws Unavailable
     */
    public function copies(): Answers\Copies
    {
        return $this->ask(new CopiesRequest());
    }

    /**
     * Every filter that is set must hold. Text is literal, and its case is ignored, unless it tells two tags apart.
     * @param ?string $search
     * @param ?string $searchAs
     * @param ?string $job
     * @param ?string $parent
     * @param ?string $origin
     * @param ?string $trace
     * @param ?string $batch
     * @param ?string $tag
     * @param ?string $class
     * @param ?string $queue
     * @param ?string $outcome
     * @param ?string $message
     * @param ?string $host
     * @param ?string $release
     * @param ?string $group
     * @param ?string $like
     * @param ?int $since
     * @param ?int $until
     * @param ?string $within
     * @param ?float $slowerThanMs
     * @param bool $ranTwice
     * @param ?string $before
     * @param ?int $limit
     * @throws Unavailable
     */
    public function history(?string $search = null, ?string $searchAs = null, ?string $job = null, ?string $parent = null, ?string $origin = null, ?string $trace = null, ?string $batch = null, ?string $tag = null, ?string $class = null, ?string $queue = null, ?string $outcome = null, ?string $message = null, ?string $host = null, ?string $release = null, ?string $group = null, ?string $like = null, ?int $since = null, ?int $until = null, ?string $within = null, ?float $slowerThanMs = null, bool $ranTwice = false, ?string $before = null, ?int $limit = null): Answers\HistoryReport
    {
        return $this->ask(new HistoryRequest($search, $searchAs, $job, $parent, $origin, $trace, $batch, $tag, $class, $queue, $outcome, $message, $host, $release, $group, $like, $since, $until, $within, $slowerThanMs, $ranTwice, $before, $limit));
    }

    /**
     * What a typed `since` and `until` mean, unless nothing of that time is on record.
     * @param string $since
     * @param string $until
     * @throws Unavailable
     */
    public function recordedRange(string $since, string $until): Answers\Range
    {
        return $this->ask(new RecordedRangeRequest($since, $until));
    }

    /**
     * The same for one time.
     * @param string $at
     * @throws Unavailable
     */
    public function recordedMoment(string $at): Answers\RecordedMoment
    {
        return $this->ask(new RecordedMomentRequest($at));
    }

    /**
     * @param int $at
     * @param AlertConfig $alerts
     * @param ?array{string, string} $queue
     * @param list<QueueSample> $samples
     * @param int $sampledAtMs
     * @param list<array{string, string, int}> $oldestWaits
     * @param list<array{string, string}> $unsampled
     * @throws Unavailable
     */
    public function moment(int $at, AlertConfig $alerts, ?array $queue = null, array $samples = [], int $sampledAtMs = 0, array $oldestWaits = [], array $unsampled = []): Answers\MomentReport
    {
        return $this->ask(new MomentRequest($at, $alerts, $queue, $samples, $sampledAtMs, $oldestWaits, $unsampled));
    }

    /**
     * @param string $window
     * @param ?int $since
     * @param ?int $until
     * @param ?array{string, string} $queue
     * @param ?int $oldestWaitSeconds
     * @throws Unavailable
     */
    public function depths(string $window = '1h', ?int $since = null, ?int $until = null, ?array $queue = null, ?int $oldestWaitSeconds = null): Answers\DepthReport
    {
        return $this->ask(new DepthsRequest($window, $since, $until, $queue, $oldestWaitSeconds));
    }

    /**
     * @param string $window
     * @param ?int $since
     * @param ?int $until
     * @param string $by
     * @param ?string $queue
     * @param ?string $class
     * @param ?int $limit
     * @param list<QueueSample> $samples
     * @param list<string> $unsampled
     * @throws Unavailable
     */
    public function top(string $window = '1h', ?int $since = null, ?int $until = null, string $by = '', ?string $queue = null, ?string $class = null, ?int $limit = null, array $samples = [], array $unsampled = []): Answers\TopReport
    {
        return $this->ask(new TopRequest($window, $since, $until, $by, $queue, $class, $limit, $samples, $unsampled));
    }

    /**
     * @param string $connection
     * @param string $queue
     * @param float $waitSeconds
     * @param string $window
     * @param ?int $since
     * @param ?int $until
     * @param ?int $oldestWaitSeconds
     * @throws Unavailable
     */
    public function replay(string $connection, string $queue, float $waitSeconds, string $window = '1h', ?int $since = null, ?int $until = null, ?int $oldestWaitSeconds = null): Answers\ReplayReport
    {
        return $this->ask(new ReplayRequest($connection, $queue, $waitSeconds, $window, $since, $until, $oldestWaitSeconds));
    }

    /**
     * The places of those among the connections and queues that a typed filter takes.
     * @param string $typed
     * @param list<array{string, string}> $queues
     * @throws Unavailable
     */
    public function queuesAmong(string $typed, array $queues): Answers\QueuePlaces
    {
        return $this->ask(new QueuesAmongRequest($typed, $queues));
    }

    /**
     * @param Setup $setup
     * @throws Unavailable
     */
    public function doctor(Setup $setup): Answers\DoctorReport
    {
        return $this->ask(new DoctorRequest($setup));
    }

    /**
     * @param mixed $change
     * @throws Unavailable
     */
    public function applications(mixed $change = null): Answers\Applications
    {
        return $this->ask(new ApplicationsRequest($change));
    }

    /**
     * The SQL that makes our tables, for a database whose user may not.
     * @throws Unavailable
     */
    public function tables(): Answers\Tables
    {
        return $this->ask(new TablesRequest());
    }

    /**
     * What tells this host's store from another's.
     * @throws Unavailable
     */
    public function vantage(): Answers\OwnVantage
    {
        return $this->ask(new VantageRequest());
    }

    /**
     * Sets Laravel's own facts against what workers reported.
     * @param string $window
     * @param list<JobTrace> $failed
     * @param bool $failedIsCut
     * @param ?list<MeasuredQueue> $queues
     * @param list<JobTrace> $reserved
     * @param list<RollCallAnswer> $rollCall
     * @param ?int $restartedAt
     * @param bool $cacheIsLocal
     * @throws Unavailable
     */
    public function sight(string $window = '1h', array $failed = [], bool $failedIsCut = false, ?array $queues = null, array $reserved = [], array $rollCall = [], ?int $restartedAt = null, bool $cacheIsLocal = false): Answers\Sight
    {
        return $this->ask(new SightRequest($window, $failed, $failedIsCut, $queues, $reserved, $rollCall, $restartedAt, $cacheIsLocal));
    }

    /**
     * A queue on a Queen broker.
     * @param array<array-key, mixed> $broker
     * @param string $queue
     * @param string $consumerGroup
     * @param ?string $survey
     * @throws Unavailable
     */
    public function backlog(array $broker, string $queue, string $consumerGroup, ?string $survey = null): Answers\Backlog
    {
        return $this->ask(new BacklogRequest($broker, $queue, $consumerGroup, $survey));
    }

    /**
     * The queues on a Queen broker that may be this consumer group's.
     * @param array<array-key, mixed> $broker
     * @param string $consumerGroup
     * @throws Unavailable
     */
    public function brokerQueues(array $broker, string $consumerGroup): Answers\BrokerQueues
    {
        return $this->ask(new BrokerQueuesRequest($broker, $consumerGroup));
    }

    /**
     * @param ?string $tag
     * @throws Unavailable
     */
    public function monitoredTags(?string $tag = null): Answers\MonitoredTags
    {
        return $this->ask(new MonitoredTagsRequest($tag));
    }

    /**
     * @param string $tag
     * @throws Unavailable
     */
    public function monitorTag(string $tag): Answers\MonitoredTags
    {
        return $this->ask(new MonitorTagRequest($tag));
    }

    /**
     * @param string $tag
     * @throws Unavailable
     */
    public function unmonitorTag(string $tag): Answers\MonitoredTags
    {
        return $this->ask(new UnmonitorTagRequest($tag));
    }

    /**
     * @param string $tag
     * @throws Unavailable
     */
    public function taggedJobs(string $tag): Answers\TaggedJobs
    {
        return $this->ask(new TaggedJobsRequest($tag));
    }

    /**
     * Writes to this host's spool that a connection has refused a dispatch.
     * @param string $connection
     * @param ?string $next
     * @param bool $nextHoldsJobs
     * @param string $exception
     * @param string $message
     * @throws Unavailable
     */
    public function failedOver(string $connection, ?string $next, bool $nextHoldsJobs, string $exception, string $message): null
    {
        return $this->ask(new FailedOverRequest($connection, $next, $nextHoldsJobs, $exception, $message));
    }

    /**
     * Writes to this host's spool that a job has failed in the process that dispatched it.
     * @param string $connection
     * @param string $queue
     * @param string $payload
     * @param int $runtimeUs
     * @param string $exception
     * @param string $message
     * @param list<int> $stack
     * @param int $peakMemory
     * @throws Unavailable
     */
    public function fallbackFailed(string $connection, string $queue, string $payload, int $runtimeUs, string $exception, string $message, array $stack, int $peakMemory): null
    {
        return $this->ask(new FallbackFailedRequest($connection, $queue, $payload, $runtimeUs, $exception, $message, $stack, $peakMemory));
    }

    /**
     * Sends this host's spool, unless another process is at it or has just done so.
     * @throws Unavailable
     */
    public function sendIfDue(): Answers\Sent
    {
        return $this->ask(new SendIfDueRequest());
    }

    /**
     * @param KnownState $known
     * @throws Unavailable
     */
    public function watchedQueues(KnownState $known): Answers\WatchedQueues
    {
        return $this->ask(new WatchedQueuesRequest($known));
    }

    /**
     * Changes nothing.
     * @param KnownState $known
     * @param Observation $seen
     * @throws Unavailable
     */
    public function judge(KnownState $known, Observation $seen): Answers\Judgement
    {
        return $this->ask(new JudgeRequest($known, $seen));
    }

    /**
     * The state of each batch among the facts.
     * @param KnownState $known
     * @param Observation $seen
     * @throws Unavailable
     */
    public function judgeBatches(KnownState $known, Observation $seen): Answers\JudgedBatches
    {
        return $this->ask(new JudgeBatchesRequest($known, $seen));
    }

    /**
     * @param KnownState $known
     * @param Observation $seen
     * @param ShownClasses $shown
     * @throws Unavailable
     */
    public function classStates(KnownState $known, Observation $seen, ShownClasses $shown): Answers\ClassStates
    {
        return $this->ask(new ClassStatesRequest($known, $seen, $shown));
    }

    /**
     * Judges, records the incidents, and claims the messages that are owed.
     * @param KnownState $known
     * @param Observation $seen
     * @throws Unavailable
     */
    public function check(KnownState $known, Observation $seen): Answers\CheckResult
    {
        return $this->ask(new CheckRequest($known, $seen));
    }

    /**
     * @param KnownState $known
     * @param list<Answers\Receipt> $receipts
     * @throws Unavailable
     */
    public function settle(KnownState $known, array $receipts): Answers\KeptState
    {
        return $this->ask(new SettleRequest($known, $receipts));
    }

    /**
     * @param KnownState $known
     * @param int $historyLimit
     * @throws Unavailable
     */
    public function alerts(KnownState $known, int $historyLimit): Answers\AlertListing
    {
        return $this->ask(new AlertsRequest($known, $historyLimit));
    }

    /**
     * @param KnownState $known
     * @param SilenceOrder $order
     * @throws Unavailable
     */
    public function silence(KnownState $known, SilenceOrder $order): Answers\Silenced
    {
        return $this->ask(new SilenceRequest($known, $order));
    }

    /**
     * @param KnownState $known
     * @param string $id
     * @param ?string $by
     * @throws Unavailable
     */
    public function unsilence(KnownState $known, string $id, ?string $by = null): Answers\AlertChange
    {
        return $this->ask(new UnsilenceRequest($known, $id, $by));
    }

    /**
     * @param KnownState $known
     * @param string $id
     * @param ?string $by
     * @param bool $tellsEnds
     * @throws Unavailable
     */
    public function acknowledge(KnownState $known, string $id, ?string $by, bool $tellsEnds): Answers\AlertChange
    {
        return $this->ask(new AcknowledgeRequest($known, $id, $by, $tellsEnds));
    }

    /**
     * @param KnownState $known
     * @param string $id
     * @param ?string $by
     * @throws Unavailable
     */
    public function closeIncident(KnownState $known, string $id, ?string $by = null): Answers\AlertChange
    {
        return $this->ask(new CloseIncidentRequest($known, $id, $by));
    }

    /**
     * Marks a cause of failure as fixed or as expected.
     * @param KnownState $known
     * @param MarkOrder $order
     * @throws Unavailable
     */
    public function mark(KnownState $known, MarkOrder $order): Answers\Marked
    {
        return $this->ask(new MarkRequest($known, $order));
    }

    /**
     * All that is set must hold.
     * @param list<FailedRow> $rows
     * @param ?string $class
     * @param ?string $message
     * @param ?string $queue
     * @param ?string $group
     * @param ?int $since
     * @param ?int $until
     * @param list<int> $otherOffsets
     * @param 'class'|'likeness'|'all'|null $detail
     * @throws Unavailable
     */
    public function failedJobs(array $rows = [], ?string $class = null, ?string $message = null, ?string $queue = null, ?string $group = null, ?int $since = null, ?int $until = null, array $otherOffsets = [], ?string $detail = null): Answers\FailedMatches
    {
        return $this->ask(new FailedJobsRequest($rows, $class, $message, $queue, $group, $since, $until, $otherOffsets, $detail));
    }

    /**
     * @param string $payload
     * @throws Unavailable
     */
    public function arguments(string $payload): Answers\Arguments
    {
        return $this->ask(new ArgumentsRequest($payload));
    }

    /**
     * What a typed `since` and `until` mean.
     * @param string $since
     * @param string $until
     * @throws Unavailable
     */
    public function range(string $since, string $until): Answers\Range
    {
        return $this->ask(new RangeRequest($since, $until));
    }

    /**
     * @param string $connection
     * @param string $queue
     * @param list<QueueSample> $samples
     * @param int $withinSeconds
     * @param int $nowMs
     * @param KnownState $known
     * @param Observation $seen
     * @throws Unavailable
     */
    public function drain(string $connection, string $queue, array $samples, int $withinSeconds, int $nowMs, KnownState $known, Observation $seen): Answers\BacklogReport
    {
        return $this->ask(new DrainRequest($connection, $queue, $samples, $withinSeconds, $nowMs, $known, $seen));
    }

    /**
     * @param list<BatchRow> $rows
     * @param list<BatchRow> $others
     * @param string $defaultConnection
     * @param list<array{string, string}> $defaultQueues
     * @throws Unavailable
     */
    public function batches(array $rows, array $others, string $defaultConnection, array $defaultQueues): Answers\BatchLines
    {
        return $this->ask(new BatchesRequest($rows, $others, $defaultConnection, $defaultQueues));
    }

    /**
     * @param list<string> $batchIds
     * @param ?QueuePage $page
     * @param list<FailedPayload> $failed
     * @throws Unavailable
     */
    public function batchJobs(array $batchIds, ?QueuePage $page = null, array $failed = []): Answers\FoundJobs
    {
        return $this->ask(new BatchJobsRequest($batchIds, $page, $failed));
    }

    /**
     * @param list<HeldLock> $held
     * @throws Unavailable
     */
    public function lockSearch(array $held): Answers\LockSearch
    {
        return $this->ask(new LockSearchRequest($held));
    }

    /**
     * @param list<string> $jobNames
     * @param list<QueuedJob> $jobs
     * @throws Unavailable
     */
    public function lockClaims(array $jobNames, array $jobs): Answers\LockClaims
    {
        return $this->ask(new LockClaimsRequest($jobNames, $jobs));
    }

    /**
     * One look at the cache, and then at the queues.
     * @param list<HeldLock> $held
     * @param bool $isWhole
     * @param int $beganAt
     * @param list<SearchedQueue> $queues
     * @param ?string $unlistedBecause
     * @throws Unavailable
     */
    public function locks(array $held, bool $isWhole, int $beganAt, array $queues = [], ?string $unlistedBecause = null): Answers\LockReport
    {
        return $this->ask(new LocksRequest($held, $isWhole, $beganAt, $queues, $unlistedBecause));
    }

    /**
     * Sets what `queen_monitor_sift()` goes by: this filter, and an empty selection or one that was saved.
     * @param JobFilter $filter
     * @param ?string $selection
     * @throws Unavailable
     */
    public function beginSifting(JobFilter $filter, ?string $selection = null): null
    {
        return $this->ask(new BeginSiftingRequest($filter, $selection));
    }

    /**
     * @throws Unavailable
     */
    public function chosen(): Answers\Chosen
    {
        return $this->ask(new ChosenRequest());
    }

    /**
     * Ends the sifting, and keeps what it chose for an hour.
     * @throws Unavailable
     */
    public function saveSelection(): Answers\SavedSelection
    {
        return $this->ask(new SaveSelectionRequest());
    }

    /**
     * @param list<string> $payloads
     * @throws Unavailable
     */
    public function waitingJobs(array $payloads): Answers\WaitingLines
    {
        return $this->ask(new WaitingJobsRequest($payloads));
    }

    /**
     * @param string $connection
     * @param string $queue
     * @throws Unavailable
     */
    public function queuePace(string $connection, string $queue): Answers\QueuePace
    {
        return $this->ask(new QueuePaceRequest($connection, $queue));
    }

    /**
     * @param JobFilter $filter
     * @param ?string $queue
     * @param list<array{string, string}> $queues
     * @throws Unavailable
     */
    public function runningJobs(JobFilter $filter, ?string $queue = null, array $queues = []): Answers\RunningJobs
    {
        return $this->ask(new RunningJobsRequest($filter, $queue, $queues));
    }

    /**
     * @param StopOrder $order
     * @param bool $isWithdrawn
     * @throws Unavailable
     */
    public function stopJob(StopOrder $order, bool $isWithdrawn): null
    {
        return $this->ask(new StopJobRequest($order, $isWithdrawn));
    }

    /**
     * Jobs have left a queue by an action of ours, which is no sign of a worker that we do not see.
     * @throws Unavailable
     */
    public function forgetDepths(): null
    {
        return $this->ask(new ForgetDepthsRequest());
    }

    /**
     * @param ?string $id
     * @param AuditEntry $entry
     * @throws Unavailable
     */
    public function recordAction(?string $id, AuditEntry $entry): Answers\ActionRecorded
    {
        return $this->ask(new RecordActionRequest($id, $entry));
    }

    /**
     * Notes on this host how far an action has got, after each job. A spool that cannot be written stops no action.
     * @param string $id
     * @param int $done
     * @param int $skipped
     * @throws Unavailable
     */
    public function noteProgress(string $id, int $done, int $skipped): null
    {
        return $this->ask(new NoteProgressRequest($id, $done, $skipped));
    }

    /**
     * @param string $id
     * @param string $by
     * @throws Unavailable
     */
    public function stopAction(string $id, string $by): Answers\ActionRecorded
    {
        return $this->ask(new StopActionRequest($id, $by));
    }

    /**
     * @param ?string $id
     * @param ?string $before
     * @param int $limit
     * @throws Unavailable
     */
    public function actions(?string $id = null, ?string $before = null, int $limit = 0): Answers\ActionListing
    {
        return $this->ask(new ActionsRequest($id, $before, $limit));
    }

    /**
     * @param string $id
     * @param string $jobs
     * @throws Unavailable
     */
    public function claim(string $id, string $jobs): Answers\Claims
    {
        return $this->ask(new ClaimRequest($id, $jobs));
    }

    /**
     * @throws Unavailable
     */
    public function claims(): Answers\Claims
    {
        return $this->ask(new ClaimsRequest());
    }

    /**
     * Says whether a form has been sent before.
     * @param string $key
     * @throws Unavailable
     */
    public function sendForm(string $key): Answers\SentForm
    {
        return $this->ask(new SendFormRequest($key));
    }

    /**
     * @param string $key
     * @param ?Answers\FormAnswer $answer
     * @throws Unavailable
     */
    public function answerForm(string $key, ?Answers\FormAnswer $answer = null): Answers\SentForm
    {
        return $this->ask(new AnswerFormRequest($key, $answer));
    }
}
