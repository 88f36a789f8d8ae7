<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts\Checks;

use Illuminate\Support\ProcessUtils;
use QueenMonitor\Alerts\Alert;
use QueenMonitor\Alerts\Events\LongWaitDetected;
use QueenMonitor\Alerts\Events\QueueDepthExceeded;
use QueenMonitor\Alerts\Events\QueueHasNoWorkers;
use QueenMonitor\Alerts\Kind;
use QueenMonitor\Alerts\Notebook;
use QueenMonitor\Alerts\Observation;
use QueenMonitor\Queues\Thresholds;
use QueenMonitor\Settings\Settings;
use QueenMonitor\Text\Figures;
use QueenMonitor\Text\PlainText;

/**
 * Long waits, backlogs with no worker, and depths over the limit.
 *
 * @phpstan-import-type Row from \QueenMonitor\Queues\QueueReport
 */
final readonly class QueueChecks
{
    public function __construct(
        private Settings $settings,
        private Thresholds $thresholds,
    ) {}

    /** @param Row $row */
    public static function subject(array $row): string
    {
        $group = $row['consumer_group'] === null ? '' : " (group {$row['consumer_group']})";

        return "{$row['connection']}:{$row['queue']}{$group}";
    }

    /**
     * People paste this into a shell, so names are quoted where they need it.
     *
     * @param Row $row
     */
    public static function workerCommand(array $row): string
    {
        $word = static fn(string $name): string => preg_match('~^[\w.:/-]+$~D', $name) === 1
            ? $name
            : ProcessUtils::escapeArgument(PlainText::line($name));

        return "php artisan queue:work {$word($row['connection'])} --queue={$word($row['queue'])}";
    }

    /**
     * @param list<Row> $rows
     * @return list<Observation>
     */
    public function observe(array $rows, Notebook $notebook): array
    {
        $longWaits = $this->longWaits($rows);

        return [$longWaits, $this->unserved($rows, $longWaits, $notebook), $this->depths($rows)];
    }

    /** @param list<Row> $rows */
    private function longWaits(array $rows): Observation
    {
        $alerts = [];
        foreach ($rows as $row) {
            $subject = self::subject($row);
            $threshold = $this->thresholds->despiteFaults($row['connection'], $row['queue']);
            $wait = $row['oldest_wait_seconds'];
            if ($threshold === null || $wait === null || $wait < $threshold || $row['pending'] === 0) {
                continue;
            }

            $alerts[] = new Alert(
                Kind::LongWait,
                $subject,
                "Long wait on {$subject}",
                'Its oldest job has waited '
                    . Figures::seconds($wait)
                    . '; the threshold is '
                    . Figures::seconds($threshold)
                    . ".\n"
                    . self::state($row),
                new LongWaitDetected(
                    $row['connection'],
                    $row['queue'],
                    $row['consumer_group'] ?? '',
                    $wait,
                    $threshold,
                ),
            );
        }

        return new Observation(Kind::LongWait, $alerts, self::unmeasured($rows, 'oldest_wait_seconds'));
    }

    /** @param list<Row> $rows */
    private function unserved(array $rows, Observation $longWaits, Notebook $notebook): Observation
    {
        $limit = $this->settings->int('alerts.no_workers_seconds');
        if ($limit <= 0) {
            return Observation::unmeasured(Kind::NoWorkers);
        }

        $idle = array_filter($rows, static fn(array $row): bool => $row['workers'] === 0 && (int) $row['pending'] > 0);
        // Drivers such as SQS cannot tell a job's age, so it is how long the check has seen the backlog.
        $ageless = array_filter($idle, static fn(array $row): bool => $row['oldest_wait_seconds'] === null);
        $seenFor = $notebook->secondsSeen('unserved', array_map(self::subject(...), $ageless));
        $alerts = [];
        foreach ($idle as $row) {
            $subject = self::subject($row);
            $seconds = $row['oldest_wait_seconds'] ?? $seenFor[$subject] ?? 0;
            if ($seconds >= $limit) {
                $alerts[] = new Alert(
                    Kind::NoWorkers,
                    $subject,
                    "No worker serves {$subject}",
                    'Jobs have waited there for ' . Figures::seconds($seconds) . ".\n" . self::state($row),
                    new QueueHasNoWorkers(
                        $row['connection'],
                        $row['queue'],
                        $row['consumer_group'] ?? '',
                        (int) $row['pending'],
                        $seconds,
                    ),
                    isCovered: in_array($subject, array_column($longWaits->alerts, 'subject'), true),
                );
            }
        }

        return new Observation(Kind::NoWorkers, $alerts, [
            ...self::unmeasured($rows, 'workers'),
            ...self::unmeasured($rows, 'pending'),
        ]);
    }

    /** @param list<Row> $rows */
    private function depths(array $rows): Observation
    {
        $limit = $this->settings->int('alerts.depth');
        if ($limit <= 0) {
            return Observation::unmeasured(Kind::Depth);
        }

        $alerts = [];
        foreach ($rows as $row) {
            if (($row['pending'] ?? 0) > $limit) {
                $alerts[] = new Alert(
                    Kind::Depth,
                    self::subject($row),
                    'Too many jobs on ' . self::subject($row),
                    'The limit is ' . number_format($limit) . " pending.\n" . self::state($row),
                    new QueueDepthExceeded(
                        $row['connection'],
                        $row['queue'],
                        $row['consumer_group'] ?? '',
                        (int) $row['pending'],
                        $limit,
                    ),
                );
            }
        }

        return new Observation(Kind::Depth, $alerts, self::unmeasured($rows, 'pending'));
    }

    /**
     * @param list<Row> $rows
     * @return list<string>
     */
    private static function unmeasured(array $rows, string $figure): array
    {
        $unmeasured = [];
        foreach ($rows as $row) {
            if ($row['error'] !== null) {
                // A connection that is down cannot list its other queues either.
                $unmeasured[] = "{$row['connection']}:";
            } elseif ($row[$figure] === null && $row['pending'] !== 0) {
                $unmeasured[] = self::subject($row);
            }
        }

        return $unmeasured;
    }

    /** @param Row $row */
    private static function state(array $row): string
    {
        $figures = array_filter(
            ['Pending' => $row['pending'], 'Running' => $row['running'], 'Workers' => $row['workers']],
            is_int(...),
        );
        $state = '';
        foreach ($figures as $name => $figure) {
            $state .= "{$name}: " . number_format($figure) . '. ';
        }

        return (
            rtrim($state)
            . (
                $row['workers'] === 0
                    ? "\nNo live worker serves this queue. Start one: " . self::workerCommand($row)
                    : "\nFor likely causes: php artisan queen:doctor"
            )
        );
    }
}
