<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts\Checks;

use QueenMonitor\Alerts\Alert;
use QueenMonitor\Alerts\Events\PoisonJobDetected;
use QueenMonitor\Alerts\Kind;
use QueenMonitor\Alerts\Observation;
use QueenMonitor\Settings\Settings;

/**
 * Queued jobs that keep killing their workers. One incident for each class: a bad deploy makes many such jobs.
 *
 * @phpstan-import-type Row from \QueenMonitor\Queues\QueueReport
 * @phpstan-import-type Crasher from \QueenMonitor\Failures\FailuresCommand
 */
final readonly class PoisonJobs
{
    private const MAX_JOBS_LISTED = 5;

    public function __construct(
        private Settings $settings,
    ) {}

    /**
     * @param list<Crasher>|null $crashers Worst first, or null if the store could not be read.
     * @param list<Row> $rows
     */
    public function observe(?array $crashers, array $rows): Observation
    {
        $limit = $this->settings->int('alerts.poison_crashes');
        if ($crashers === null || $limit <= 0) {
            return Observation::unmeasured(Kind::PoisonJob);
        }

        $byClass = [];
        foreach ($crashers as $job) {
            if ($job['unfinished'] && $job['crashes'] >= $limit && !self::wasRemoved($job, $rows)) {
                $byClass[$job['class'] ?? 'Unknown'][] = $job;
            }
        }

        return new Observation(Kind::PoisonJob, array_map(self::alert(...), array_values($byClass)));
    }

    /**
     * Nothing reports a removal, but an empty queue proves one.
     *
     * @param Crasher $job
     * @param list<Row> $rows
     */
    private static function wasRemoved(array $job, array $rows): bool
    {
        $own = collect($rows)->whereStrict('connection', $job['connection'])->whereStrict('queue', $job['queue']);

        return $own->isNotEmpty()
        && $own->every(
            static fn(array $row): bool => $row['pending'] === 0 && $row['running'] === 0 && !$row['delayed'],
        );
    }

    /** @param non-empty-list<Crasher> $jobs */
    private static function alert(array $jobs): Alert
    {
        $worst = $jobs[0];
        $class = $worst['class'] ?? 'Unknown';
        $lines = array_map(
            static fn(array $job): string => "Job {$job['job_id']} has killed {$job['crashes']} workers, last by: {$job['summary']}.",
            array_slice($jobs, 0, self::MAX_JOBS_LISTED),
        );
        if (count($jobs) > self::MAX_JOBS_LISTED) {
            $lines[] = 'And ' . (count($jobs) - self::MAX_JOBS_LISTED) . ' more.';
        }
        $lines[] = 'No attempt has ended it. Remove it, or limit its tries: a crash does not count towards maxExceptions.';
        $lines[] = "For each attempt: php artisan queen:failures --job={$worst['job_id']}";

        return new Alert(
            Kind::PoisonJob,
            $class,
            "{$class} keeps killing workers",
            implode("\n", $lines),
            new PoisonJobDetected($class, array_column($jobs, 'job_id'), $worst['crashes'], $worst['summary']),
        );
    }
}
