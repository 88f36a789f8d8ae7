<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts;

use Illuminate\Support\Carbon;
use Illuminate\Support\Str;
use QueenMonitor\Alerts\Events\JobsFailing;
use QueenMonitor\Alerts\Routes\PlainText;
use QueenMonitor\Alerts\Routes\Route;
use QueenMonitor\Settings\Settings;

/**
 * Tells a route what has failed since its last digest. A new cause is told at once, more of the same once in a throttle
 * window, and neither more than 4 times in 10 minutes. What is held back is in the next digest.
 *
 * @phpstan-import-type Group from \QueenMonitor\Failures\FailuresCommand
 */
final readonly class FailureDigest
{
    private const MAX_MESSAGES = 4;
    private const PERIOD_SECONDS = 600;
    private const MAX_GROUPS_LISTED = 10;

    /** These end the worker, and Laravel may never call the job failed, so each attempt counts. */
    private const DEADLY_CAUSES = ['timeout', 'out_of_memory', 'fatal', 'exit', 'killed'];

    public function __construct(
        private Notebook $notebook,
        private Deliveries $deliveries,
        private Settings $settings,
    ) {}

    /** @param list<Group> $groups Those of the last hour. */
    public function tell(Route $route, array $groups): void
    {
        $page = "{$route->name()}/failures";
        $alert = $before = $claimed = null;
        $this->notebook->update($page, function (array $record) use ($groups, &$alert, &$before, &$claimed): array {
            $now = Carbon::now()->getTimestamp();
            $sent = $record['sent'] ?? [];
            $recent = array_values(array_filter(
                $sent,
                static fn(int $at): bool => ($now - $at) < self::PERIOD_SECONDS,
            ));
            $told = self::stillValid($record['told'] ?? [], $groups, $sent === [] ? 0 : max($sent));
            $news = self::news($groups, $told);

            $hasNewCause = array_filter($news, static fn(array $group): bool => !isset($told[self::key($group)]))
            !== [];
            $throttle = 60 * $this->settings->int('notifications.throttle_minutes');
            $mayRepeat = $throttle <= 0 || $sent === [] || ($now - max($sent)) >= $throttle;
            $alert = count($recent) < self::MAX_MESSAGES && ($hasNewCause || $mayRepeat) ? $this->alert($news) : null;
            $before = $record;

            return $claimed = $alert === null
                ? $record
                : ['sent' => [...$recent, $now], 'told' => self::totals($groups, $told)];
        });

        if ($alert !== null && !$this->deliveries->send($route, $alert)) {
            $this->notebook->update($page, static fn(array $record): array => $record == $claimed ? $before : $record);
        }
    }

    /**
     * The causes that are still at work, whoever has been told.
     *
     * @param list<Group> $groups
     */
    public function observe(array $groups): Observation
    {
        $since = Carbon::now()->getTimestamp() - self::PERIOD_SECONDS;
        $recent = array_filter($groups, static fn(array $group): bool => strtotime($group['last_seen']) >= $since);

        return new Observation(Kind::Failures, array_filter([$this->alert(self::news(array_values($recent), []))]));
    }

    /**
     * A group that began well after the last digest was evicted or expired meanwhile, and counts from zero again.
     *
     * @param array<string, int> $told
     * @param list<Group> $groups
     * @return array<string, int>
     */
    private static function stillValid(array $told, array $groups, int $sentAt): array
    {
        foreach ($groups as $group) {
            if (strtotime($group['first_seen']) > ($sentAt + self::PERIOD_SECONDS)) {
                unset($told[self::key($group)]);
            }
        }

        return $told;
    }

    /**
     * @param list<Group> $groups
     * @param array<string, int> $told Each group's total at the last digest.
     * @return list<array<string, mixed>> The groups that grew, most first, each with `new`.
     */
    private static function news(array $groups, array $told): array
    {
        $news = [];
        foreach ($groups as $group) {
            [$inWindow, $total] = self::counts($group);
            $new = min($inWindow, $total - ($told[self::key($group)] ?? 0));
            if ($new > 0) {
                $news[] = ['new' => $new, ...$group];
            }
        }
        usort($news, static fn(array $a, array $b): int => $b['new'] <=> $a['new']);

        return $news;
    }

    /**
     * @param list<Group> $groups
     * @param array<string, int> $told
     * @return array<string, int>
     */
    private static function totals(array $groups, array $told): array
    {
        $totals = [];
        foreach ($groups as $group) {
            // Another host may have told of more than this one has read.
            $totals[self::key($group)] = max(self::counts($group)[1], $told[self::key($group)] ?? 0);
        }

        return array_filter($totals);
    }

    /**
     * Short, so that every group fits one note.
     *
     * @param array<string, mixed> $group
     */
    private static function key(array $group): string
    {
        return 'g' . substr($group['id'], -11);
    }

    /**
     * @param Group $group
     * @return array{int, int} In the window, and in all. An exception that a retry may cure is not counted.
     */
    private static function counts(array $group): array
    {
        return (
            in_array($group['cause'], self::DEADLY_CAUSES, true)
                ? [$group['count'], $group['total']]
                : [$group['failed'], $group['total_failed']]
        );
    }

    /** @param list<array<string, mixed>> $news */
    private function alert(array $news): ?Alert
    {
        $count = (int) array_sum(array_column($news, 'new'));
        $threshold = $this->settings->int('alerts.failures');
        if ($threshold <= 0 || $count < $threshold) {
            return null;
        }

        $parts = array_map(self::describe(...), array_slice($news, 0, self::MAX_GROUPS_LISTED));
        $unlisted = count($news) - count($parts);
        $parts[] =
            ($unlisted > 0 ? "And {$unlisted} more. " : '')
            . 'For all causes, with samples: php artisan queen:failures';
        $classes = array_unique(array_column($news, 'class'));
        $of = count($classes) === 1 ? $classes[0] : count($classes) . ' job classes';
        $title = number_format($count) . ' ' . Str::plural('failure', $count) . " of {$of}";

        return new Alert(Kind::Failures, 'jobs', $title, implode("\n\n", $parts), new JobsFailing($count, $news));
    }

    /** @param array<string, mixed> $group */
    private static function describe(array $group): string
    {
        $sample = $group['samples'][0] ?? null;
        $lines = array_filter([
            number_format($group['new']) . " x {$group['class']}: {$group['summary']}",
            $group['explanation'] ?? $group['message'],
            $group['place'] === null || $group['explanation'] !== null ? null : "at {$group['place']}",
            $sample === null
                ? null
                : "latest: job {$sample['job_id']} of {$sample['connection']}:{$sample['queue']}, on {$sample['host']}",
        ]);

        return implode("\n    ", array_map(PlainText::line(...), $lines));
    }
}
