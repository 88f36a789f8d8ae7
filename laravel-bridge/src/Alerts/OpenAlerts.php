<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts;

use Illuminate\Support\Carbon;
use Illuminate\Support\Str;
use QueenMonitor\Native\Reports;

/**
 * What the last run of `queen:check-waits` found, on whichever host it ran.
 *
 * @phpstan-type Open array{kind: string, subject: string, title: string, detail: string, since: int}
 */
final class OpenAlerts
{
    /** After this long without a run, its findings say nothing of the present. */
    public const STALE_SECONDS = 900;

    private const PAGE = 'open';
    private const MAX_BYTES = 40_000;

    /**
     * Oldest first. It never throws.
     *
     * @return list<array{kind: string, title: string, detail: string, since: int}>
     */
    public function all(Reports $reports): array
    {
        return array_map(static fn(array $open): array => [
            'kind' => $open['kind'],
            'title' => $open['title'],
            'detail' => $open['detail'],
            'since' => $open['since'],
        ], self::current((new Notebook($reports))->read(self::PAGE)));
    }

    /** When the check last ran, in seconds since 1970. */
    public function checkedAt(Reports $reports): ?int
    {
        $checkedAt = (new Notebook($reports))->read(self::PAGE)['checked_at'] ?? null;

        return is_int($checkedAt) ? $checkedAt : null;
    }

    /** @param list<Observation> $observations */
    public function record(Notebook $notebook, array $observations): void
    {
        $now = Carbon::now()->getTimestamp();
        $notebook->update(self::PAGE, static function (array $page) use ($observations, $now): array {
            $since = [];
            foreach (self::current($page) as $open) {
                $since[$open['kind']][$open['subject']] = $open['since'];
            }

            $alerts = [];
            foreach (array_merge(...array_column($observations, 'alerts')) as $alert) {
                if (!$alert->isCovered) {
                    $alerts[] = [
                        'kind' => $alert->kind->value,
                        'subject' => $alert->subject,
                        'title' => $alert->title,
                        'detail' => Str::limit($alert->detail, 1500),
                        'since' => $since[$alert->kind->value][$alert->subject] ?? $now,
                    ];
                }
            }
            usort($alerts, static fn(array $a, array $b): int => $a['since'] <=> $b['since']);
            while (strlen((string) json_encode($alerts, JSON_INVALID_UTF8_SUBSTITUTE)) > self::MAX_BYTES) {
                array_pop($alerts);
            }

            return ['checked_at' => $now, 'alerts' => $alerts];
        });
    }

    /**
     * @param array<array-key, mixed> $page
     * @return list<Open>
     */
    private static function current(array $page): array
    {
        /** @var array{checked_at?: int, alerts?: list<Open>} $page */
        $age = Carbon::now()->getTimestamp() - ($page['checked_at'] ?? 0);

        return $age > self::STALE_SECONDS ? [] : $page['alerts'] ?? [];
    }
}
