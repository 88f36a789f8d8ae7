<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Dashboard;

use Closure;
use Illuminate\Support\Carbon;
use QueenMonitor\Alerts\RuleBook;
use QueenMonitor\Native\Answers\DepthReport;
use QueenMonitor\Native\Answers\FailuresReport;
use QueenMonitor\Native\Answers\Fleet;
use QueenMonitor\Native\Answers\JobReport;
use QueenMonitor\Native\Answers\JobsReport;
use QueenMonitor\Native\Answers\MonitoredTags;
use QueenMonitor\Native\Answers\ProfileReport;
use QueenMonitor\Native\Answers\Sight;
use QueenMonitor\Native\Answers\TaggedJobs;
use QueenMonitor\Native\Answers\WorkersReport;
use QueenMonitor\Native\Period;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Request;
use QueenMonitor\Native\Requests\DepthsRequest;
use QueenMonitor\Native\Requests\FailuresRequest;
use QueenMonitor\Native\Requests\FlameView;
use QueenMonitor\Native\Requests\JobsRequest;
use QueenMonitor\Native\Requests\ProfileRequest;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Sources\Sight\Coverage;

/** One request's reads of the store. Null means that it could not be read, and `outage()` says why. */
final class PageReports
{
    private ?Unavailable $outage = null;

    private int $oldestReadAt;

    private ?Fleet $fleet = null;

    private bool $isCaching = true;

    public function __construct(
        public readonly Reports $native,
        private readonly ReportCache $cache,
        private readonly Coverage $coverage,
        private readonly RuleBook $rules,
    ) {
        $this->oldestReadAt = Carbon::now()->getTimestamp();
    }

    /** Small, and never cached: it is how every page learns at once of an outage or of silent workers. */
    public function fleet(): ?Fleet
    {
        return $this->fleet ??= $this->through(static fn(Reports $reports): Fleet => $reports->fleet());
    }

    public function sight(string $window): ?Sight
    {
        return $this->fleet() === null ? null : $this->coverage->of($this->native, $window);
    }

    /** From here on, no report comes from the cache. */
    public function readAfresh(): void
    {
        $this->isCaching = false;
    }

    public function jobs(Period $period, ?string $queue = null, ?string $class = null): ?JobsReport
    {
        return $this->cached(new JobsRequest(...$period->arguments(), queue: $queue, class: $class, charts: true));
    }

    public function failures(Period $period, ?string $class = null, ?string $search = null): ?FailuresReport
    {
        return $this->cached(new FailuresRequest(...$period->arguments(), class: $class, search: $search));
    }

    public function profile(Period $period, string $class, FlameView $flame): ?ProfileReport
    {
        return $this->cached(
            new ProfileRequest(...$period->arguments(), class: $class, flame: $flame, alerts: $this->rules->forJudge()),
        );
    }

    /** @param ?array{string, string} $queue Null for all. */
    public function depths(Period $period, ?array $queue, ?int $oldestWaitSeconds): ?DepthReport
    {
        $request = new DepthsRequest(...$period->arguments(), queue: $queue, oldestWaitSeconds: $oldestWaitSeconds);

        return $this->through(static fn(Reports $reports): DepthReport => $reports->ask($request));
    }

    public function job(string $id): ?JobReport
    {
        return $this->through(static fn(Reports $reports): JobReport => $reports->job(jobId: $id));
    }

    public function workers(): ?WorkersReport
    {
        return $this->through(static fn(Reports $reports): WorkersReport => $reports->workers());
    }

    public function monitoredTags(?string $tag = null): ?MonitoredTags
    {
        return $this->through(static fn(Reports $reports): MonitoredTags => $reports->monitoredTags(tag: $tag));
    }

    public function taggedJobs(string $tag): ?TaggedJobs
    {
        return $this->through(static fn(Reports $reports): TaggedJobs => $reports->taggedJobs(tag: $tag));
    }

    /**
     * After one failure nothing more is asked, so that a page does not wait for one timeout after another.
     *
     * @template T
     * @param Closure(Reports): T $read
     * @return T|null
     */
    public function through(Closure $read): mixed
    {
        try {
            return $this->outage === null ? $read($this->native) : null;
        } catch (Unavailable $outage) {
            $this->outage = $outage;

            return null;
        }
    }

    public function outage(): ?Unavailable
    {
        return $this->outage;
    }

    public function oldestReadAt(): int
    {
        return $this->oldestReadAt;
    }

    /**
     * @template T
     * @param Request<T> $request
     * @return T|null
     */
    private function cached(Request $request): mixed
    {
        if ($this->fleet() === null) {
            return null;
        }

        $kept = $this->isCaching ? $this->cache->get($request) : null;
        if ($kept !== null) {
            $this->oldestReadAt = min($this->oldestReadAt, $kept['read_at']);

            return $request->answer($kept['report']);
        }

        $report = $this->through(static fn(Reports $reports): string => $reports->text($request));
        // With a warning the numbers may be behind, and must not outlive the warning that says so.
        if ($report !== null && $this->native->warnings() === [] && $this->fleet?->stale === null) {
            $this->cache->put($request, $report);
        }

        return $report === null ? null : $request->answer($report);
    }
}
