<?php

declare(strict_types=1);

namespace QueenMonitor\Doctor\Checks;

use QueenMonitor\Doctor\Evidence;
use QueenMonitor\Doctor\Finding;
use QueenMonitor\Doctor\Level;
use QueenMonitor\Native\Answers\Finding as Judged;

/** The judge's findings about queues and jobs, under the doctor's ids. */
final readonly class Backlogs implements Check
{
    /** The other kinds either have a check of their own that says more, or are no fault of the installation. */
    private const IDS = [
        'unreadable_queues' => 'queue_unreachable',
        'no_workers' => 'queue_unserved',
        'long_wait' => 'queue_backed_up',
        'depth' => 'queue_too_deep',
        'paused' => 'queue_paused',
        'maintenance' => 'maintenance_mode',
        'unread' => 'unchecked',
        'incomplete_list' => 'incomplete_list',
        'no_threshold' => 'no_threshold',
        'stale_figures' => 'stale_figures',
        'unseen_work' => 'unseen_work',
        'uncounted_failures' => 'uncounted_failures',
        'store_emptied' => 'store_emptied',
        'failed_over' => 'failed_over',
        'alert_state' => 'alert_state',
        'restarting_workers' => 'restarting_workers',
        'poison_job' => 'poison_job',
        'long_running' => 'long_running',
        'missing_job' => 'missing_job',
        'failure_rate' => 'failure_rate',
        'regression' => 'regression',
        'leak' => 'leak',
    ];

    public function examine(Evidence $evidence): iterable
    {
        $findings = array_filter($evidence->judgement()->findings, static fn(Judged $found): bool => $found->measured);
        $subjects = static fn(string $kind): array => array_column(
            array_filter($findings, static fn(Judged $found): bool => $found->kind === $kind),
            'kind',
            'subject',
        );
        [$late, $unserved] = [$subjects('long_wait'), $subjects('no_workers')];

        foreach ($findings as $found) {
            $id = $found->kind === 'configuration' ? self::settingId($found->subject) : self::IDS[$found->kind] ?? null;
            if ($id === null || $found->kind === 'long_wait' && array_key_exists($found->subject, $unserved)) {
                continue;
            }
            $level = match (true) {
                in_array($found->kind, ['configuration', 'unreadable_queues'], true) => Level::Error,
                $found->kind === 'no_workers' && array_key_exists($found->subject, $late) => Level::Error,
                $found->severity === 'notice' => Level::Advice,
                default => Level::Warning,
            };
            $isStarved = $found->kind === 'long_wait' && $found->cause === 'starved';

            yield new Finding(
                $isStarved ? 'queue_starved' : $id,
                $level,
                $isStarved ? "{$found->subject} is starving" : $found->title,
                strtr($found->message, "\n", ' '),
                strtr($found->cure, "\n", ' '),
            );
        }
    }

    /** Null for what `Installation` and `Alerting` report. */
    private static function settingId(string $subject): ?string
    {
        return match (true) {
            str_starts_with($subject, 'QUEEN_'), str_starts_with($subject, 'alerts.routes.') => null,
            str_starts_with($subject, 'waits') => 'thresholds',
            str_starts_with($subject, 'alerts.rules.') => 'alert_rules',
            default => 'queue_configuration',
        };
    }
}
