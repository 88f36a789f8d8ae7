<?php

declare(strict_types=1);

namespace QueenMonitor\Dashboard;

use Closure;
use Illuminate\Support\Carbon;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Unavailable;

/**
 * One request's reads of the store. Null means that it could not be read, and `outage()` says why.
 *
 * @phpstan-type Totals array{processed: int, released: int, retried: int, failed: int, timed_out: int, crashed: int, attempts: int, ...}
 * @phpstan-type ClassLine array{class: string, processed: int, released: int, retried: int, failed: int, timed_out: int, crashed: int, per_minute: float, avg_ms: float, p95_ms: float, max_ms: float, share: float, ...}
 * @phpstan-type ChartData array{step_seconds: int, timeline: list<array<string, int|float|null>>, distribution: list<array{from_ms: float, to_ms: float, attempts: int}>, restarts: list<int>}
 * @phpstan-type JobsReport array{classes: list<ClassLine>, totals: Totals, queues: list<string>, charts: ChartData, ...}
 * @phpstan-type FailureGroup array{class: string, summary: string, exception: ?string, message: ?string, ...}
 * @phpstan-type FailuresReport array{groups: list<FailureGroup>, repeat_crashers: list<array{class: ?string, ...}>, ...}
 * @phpstan-type Fleet array{hosts: list<array{workers: int, busy: int, ...}>, last_publish_age_seconds: ?int, dropped: int, ...}
 */
final class Readings
{
    private ?Unavailable $outage = null;

    private int $oldestReadAt;

    /** @var Fleet|null */
    private ?array $fleet = null;

    public function __construct(
        public readonly Reports $reports,
        private readonly ReportCache $cache,
    ) {
        $this->oldestReadAt = Carbon::now()->getTimestamp();
    }

    /**
     * Small, and never cached: it is how every page learns at once of an outage or of silent workers.
     *
     * @return Fleet|null
     */
    public function fleet(): ?array
    {
        /** @var Fleet|null $fleet */
        $fleet = $this->fleet ?? $this->live('fleet');

        return $this->fleet = $fleet;
    }

    /** @return JobsReport|null */
    public function jobs(string $window, ?string $queue = null, ?string $class = null): ?array
    {
        /** @var JobsReport|null */
        return $this->cached('jobs', ['window' => $window, 'queue' => $queue, 'class' => $class, 'charts' => true]);
    }

    /** @return FailuresReport|null */
    public function failures(string $window): ?array
    {
        /** @var FailuresReport|null */
        return $this->cached('failures', ['window' => $window]);
    }

    /**
     * @param array<string, mixed> $parameters
     * @return array<array-key, mixed>|null
     */
    public function live(string $ask, array $parameters = []): ?array
    {
        return $this->through(static fn(Reports $reports): array => $reports->ask($ask, $parameters));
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
            return $this->outage === null ? $read($this->reports) : null;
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
        $kept = $this->cache->get($question);
        if ($kept !== null) {
            $this->oldestReadAt = min($this->oldestReadAt, $kept['read_at']);

            return $kept['report'];
        }

        $report = $this->live($ask, $parameters);
        // With a warning the numbers may be behind, and must not outlive the warning that says so.
        if ($report !== null && $this->reports->warnings() === []) {
            $this->cache->put($question, $report);
        }

        return $report;
    }
}
