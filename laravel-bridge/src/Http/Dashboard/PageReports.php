<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Dashboard;

use Closure;
use Illuminate\Support\Carbon;
use QueenMonitor\Native\Answers\FailuresReport;
use QueenMonitor\Native\Answers\Fleet;
use QueenMonitor\Native\Answers\JobReport;
use QueenMonitor\Native\Answers\JobsReport;
use QueenMonitor\Native\Answers\MonitoredTags;
use QueenMonitor\Native\Answers\ProfileReport;
use QueenMonitor\Native\Answers\Sight;
use QueenMonitor\Native\Answers\TaggedJobs;
use QueenMonitor\Native\Answers\WorkersReport;
use QueenMonitor\Native\Reports;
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

    public function jobs(string $window, ?string $queue = null, ?string $class = null): ?JobsReport
    {
        $answer = $this->cached('jobs', ['window' => $window, 'queue' => $queue, 'class' => $class, 'charts' => true]);

        return $answer === null ? null : JobsReport::from($answer);
    }

    public function failures(string $window): ?FailuresReport
    {
        $answer = $this->cached('failures', ['window' => $window]);

        return $answer === null ? null : FailuresReport::from($answer);
    }

    /** @param array{unfolded: bool, zoom: ?string, find: ?string} $flame */
    public function profile(string $window, string $class, array $flame): ?ProfileReport
    {
        $answer = $this->cached('profile', ['window' => $window, 'class' => $class, 'flame' => $flame]);

        return $answer === null ? null : ProfileReport::from($answer);
    }

    public function job(string $id): ?JobReport
    {
        return $this->through(static fn(Reports $reports): JobReport => $reports->job(['job_id' => $id]));
    }

    public function workers(): ?WorkersReport
    {
        return $this->through(static fn(Reports $reports): WorkersReport => $reports->workers());
    }

    public function monitoredTags(?string $tag = null): ?MonitoredTags
    {
        return $this->through(static fn(Reports $reports): MonitoredTags => $reports->monitoredTags(['tag' => $tag]));
    }

    public function taggedJobs(string $tag): ?TaggedJobs
    {
        return $this->through(static fn(Reports $reports): TaggedJobs => $reports->taggedJobs(['tag' => $tag]));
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
     * @param array<string, mixed> $parameters
     * @return array<array-key, mixed>|null
     */
    private function cached(string $ask, array $parameters): ?array
    {
        if ($this->fleet() === null) {
            return null;
        }

        $question = ['ask' => $ask] + $parameters;
        $kept = $this->isCaching ? $this->cache->get($question) : null;
        if ($kept !== null) {
            $this->oldestReadAt = min($this->oldestReadAt, $kept['read_at']);

            return $kept['report'];
        }

        $report = $this->through(static fn(Reports $reports): array => $reports->ask($ask, $parameters));
        // With a warning the numbers may be behind, and must not outlive the warning that says so.
        if ($report !== null && $this->native->warnings() === [] && $this->fleet?->stale === null) {
            $this->cache->put($question, $report);
        }

        return $report;
    }
}
