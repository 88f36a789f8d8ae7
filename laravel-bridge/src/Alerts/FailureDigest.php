<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts;

use Illuminate\Support\Carbon;
use Illuminate\Support\Str;
use QueenMonitor\Alerts\Events\JobsFailing;
use QueenMonitor\Alerts\Routes\Route;
use QueenMonitor\Settings\Settings;
use QueenMonitor\Text\PlainText;

/**
 * Tells a route what has failed since its last digest. A new cause is told at once, more of the same once in a throttle
 * window, and neither more than 4 times in 10 minutes. What is held back is in the next digest.
 *
 * @phpstan-import-type Group from \QueenMonitor\Failures\FailuresCommand
 * @phpstan-type Record array{sent?: list<int>, told?: array<string, int>, claim?: int}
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
        /** @var array{Record, Record} $records */
        $records = $this->notebook->update($page, fn(array $record): array => $this->claim($record, $groups));
        [$before, $after] = $records;
        $alert = $after === $before ? null : $this->alert(self::news($groups, self::told($before, $groups)));

        if ($alert !== null && !$this->deliveries->send($route, $alert)) {
            $this->notebook->update($page, static fn(array $record): array => ($record['claim'] ?? null)
                === ($after['claim'] ?? null)
                    ? $before
                    : $record);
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
        $recent = array_filter(
            $groups,
            static fn(array $group): bool => (int) strtotime($group['last_seen']) >= $since,
        );
        $alert = $this->alert(self::news(array_values($recent), []));

        return new Observation(Kind::Failures, $alert === null ? [] : [$alert]);
    }

    /**
     * @param array<array-key, mixed> $record
     * @param list<Group> $groups
     * @return Record The same, unless a digest is due.
     */
    private function claim(array $record, array $groups): array
    {
        /** @var Record $record */
        $now = Carbon::now()->getTimestamp();
        $sent = $record['sent'] ?? [];
        $recent = array_values(array_filter($sent, static fn(int $at): bool => ($now - $at) < self::PERIOD_SECONDS));
        $told = self::told($record, $groups);
        $news = self::news($groups, $told);

        $hasNewCause = array_diff(array_map(self::key(...), array_column($news, 'id')), array_keys($told)) !== [];
        $throttle = 60 * $this->settings->int('notifications.throttle_minutes');
        $mayRepeat = $throttle <= 0 || ($now - max([0, ...$sent])) >= $throttle;
        $isDue = count($recent) < self::MAX_MESSAGES && ($hasNewCause || $mayRepeat) && $this->alert($news) !== null;

        return (
            $isDue
                ? [
                    'sent' => [...$recent, $now],
                    'told' => self::totals($groups, $told),
                    'claim' => random_int(1, 1 << 30),
                ]
                : $record
        );
    }

    /**
     * A group that began well after the last digest was evicted or expired meanwhile, and counts from zero again.
     *
     * @param Record $record
     * @param list<Group> $groups
     * @return array<string, int>
     */
    private static function told(array $record, array $groups): array
    {
        $told = $record['told'] ?? [];
        $sentAt = max([0, ...($record['sent'] ?? [])]);
        foreach ($groups as $group) {
            if ((int) strtotime($group['first_seen']) > ($sentAt + self::PERIOD_SECONDS)) {
                unset($told[self::key($group['id'])]);
            }
        }

        return $told;
    }

    /**
     * @param list<Group> $groups
     * @param array<string, int> $told Each group's total at the last digest.
     * @return list<array{id: string, new: int, group: Group}> The groups that grew, most first.
     */
    private static function news(array $groups, array $told): array
    {
        $news = [];
        foreach ($groups as $group) {
            [$inWindow, $total] = self::counts($group);
            $new = min($inWindow, $total - ($told[self::key($group['id'])] ?? 0));
            if ($new > 0) {
                $news[] = ['id' => $group['id'], 'new' => $new, 'group' => $group];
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
            $totals[self::key($group['id'])] = max(self::counts($group)[1], $told[self::key($group['id'])] ?? 0);
        }

        return array_filter($totals);
    }

    /** Short, so that every group fits one note. */
    private static function key(string $id): string
    {
        return 'g' . substr($id, -11);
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

    /** @param list<array{id: string, new: int, group: Group}> $news */
    private function alert(array $news): ?Alert
    {
        $count = (int) array_sum(array_column($news, 'new'));
        $threshold = $this->settings->int('alerts.failures');
        if ($threshold <= 0 || $count < $threshold) {
            return null;
        }

        $parts = array_map(
            static fn(array $item): string => self::describe($item['group'], $item['new']),
            array_slice($news, 0, self::MAX_GROUPS_LISTED),
        );
        $unlisted = count($news) - count($parts);
        $parts[] =
            ($unlisted > 0 ? "And {$unlisted} more. " : '')
            . 'For all causes, with samples: php artisan queen:failures';
        $classes = array_unique(array_map(static fn(array $item): string => $item['group']['class'], $news));
        $of = count($classes) === 1 ? $classes[0] : count($classes) . ' job classes';
        $title = number_format($count) . ' ' . Str::plural('failure', $count) . " of {$of}";

        $groups = array_map(static fn(array $item): array => ['new' => $item['new'], ...$item['group']], $news);

        return new Alert(Kind::Failures, 'jobs', $title, implode("\n\n", $parts), new JobsFailing($count, $groups));
    }

    /** @param Group $group */
    private static function describe(array $group, int $new): string
    {
        $sample = $group['samples'][0] ?? null;
        $lines = array_filter([
            number_format($new) . " x {$group['class']}: {$group['summary']}",
            $group['explanation'] ?? $group['message'],
            $group['place'] === null || $group['explanation'] !== null ? null : "at {$group['place']}",
            $sample === null
                ? null
                : "latest: job {$sample['job_id']} of {$sample['connection']}:{$sample['queue']}, on {$sample['host']}",
        ]);

        return implode("\n    ", array_map(PlainText::line(...), $lines));
    }
}
