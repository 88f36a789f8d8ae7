<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts;

use Closure;
use Illuminate\Support\Carbon;
use QueenMonitor\Alerts\Events\AlertRecovered;
use QueenMonitor\Alerts\Routes\EventRoute;
use QueenMonitor\Alerts\Routes\Route;
use QueenMonitor\Alerts\Routes\SlackRoute;
use QueenMonitor\Settings\Settings;
use QueenMonitor\Text\Figures;

/**
 * Tells a route of each incident once, and of its end. A long wait is told again each throttle window.
 *
 * Every route has its own record, so one that fails neither holds back nor repeats another. A message is claimed in
 * the record before it is sent, and given back if the send fails.
 *
 * @phpstan-type Told array{since: int, at: int, open: bool, claim: int}
 */
final readonly class Incidents
{
    public function __construct(
        private Notebook $notebook,
        private Deliveries $deliveries,
        private Settings $settings,
    ) {}

    public function tell(Route $route, Observation $observation): void
    {
        $page = "{$route->name()}/{$observation->kind->value}";
        /** @var array<string, Told> $record */
        $record = $this->notebook->read($page);

        foreach ($observation->alerts as $alert) {
            if ($this->isDue($route, $alert, $record[$alert->subject] ?? null)) {
                $this->raise($route, $page, $alert);
            }
        }
        foreach ($record as $subject => $told) {
            if ($observation->isClear((string) $subject) && ($told['open'] || !$this->isThrottled($told))) {
                $this->close($route, $page, $observation->kind, (string) $subject);
            }
        }
    }

    private function raise(Route $route, string $page, Alert $alert): void
    {
        if (!$route instanceof SlackRoute && !OfficialThrottle::take($alert, $this->throttleSeconds())) {
            return;
        }

        [$before, $after] = $this->change($page, $alert->subject, function (?array $told) use ($route, $alert): ?array {
            /** @var Told|null $told */
            $now = Carbon::now()->getTimestamp();
            $since = $told !== null && $told['open'] ? $told['since'] : $now;

            return (
                $this->isDue($route, $alert, $told)
                    ? ['since' => $since, 'at' => $now, 'open' => true, 'claim' => random_int(1, 1 << 30)]
                    : $told
            );
        });

        if ($after !== $before && !$this->deliveries->send($route, $alert)) {
            $this->giveBack($page, $alert->subject, $before, $after);
            OfficialThrottle::release($alert);
        }
    }

    /** A closed incident stays on record for the throttle window, so one that comes and goes is not told each time. */
    private function close(Route $route, string $page, Kind $kind, string $subject): void
    {
        [$before, $after] = $this->change($page, $subject, function (?array $told): ?array {
            /** @var Told|null $told */
            if ($told === null || !$this->isThrottled($told)) {
                return null;
            }

            return [...$told, 'open' => false];
        });
        if ($before === null || !$before['open'] || !$this->settings->bool('alerts.recovery')) {
            return;
        }

        if (!$this->deliveries->send($route, self::recovery($kind, $subject, $before['since']))) {
            $this->giveBack($page, $subject, $before, $after);
        }
    }

    /** @param Told|null $told */
    private function isDue(Route $route, Alert $alert, ?array $told): bool
    {
        if ($alert->isCovered && !$route instanceof EventRoute) {
            return false;
        }

        return $told === null || !$this->isThrottled($told) && (!$told['open'] || $alert->kind === Kind::LongWait);
    }

    /** @param Told $told */
    private function isThrottled(array $told): bool
    {
        return $this->throttleSeconds() > 0 && (Carbon::now()->getTimestamp() - $told['at']) < $this->throttleSeconds();
    }

    private function throttleSeconds(): int
    {
        return 60 * $this->settings->int('notifications.throttle_minutes');
    }

    /**
     * @param Told|null $before
     * @param Told|null $claimed
     */
    private function giveBack(string $page, string $subject, ?array $before, ?array $claimed): void
    {
        $this->change($page, $subject, static fn(?array $told): ?array => ($told['claim'] ?? null)
            === ($claimed['claim'] ?? null)
                ? $before
                : $told);
    }

    /**
     * @param Closure(?array<array-key, mixed>): ?array<array-key, mixed> $change
     * @return array{Told|null, Told|null} The entry before and after.
     */
    private function change(string $page, string $subject, Closure $change): array
    {
        /** @var array{array<string, Told>, array<string, Told>} $records */
        $records = $this->notebook->update($page, static function (array $record) use ($subject, $change): array {
            /** @var array<string, Told> $record */
            $record[$subject] = $change($record[$subject] ?? null);

            return array_filter($record);
        });

        return [$records[0][$subject] ?? null, $records[1][$subject] ?? null];
    }

    private static function recovery(Kind $kind, string $subject, int $since): Alert
    {
        $seconds = max(0, Carbon::now()->getTimestamp() - $since);
        $title = match ($kind) {
            Kind::LongWait => "the wait on {$subject} is under its threshold",
            Kind::NoWorkers => "{$subject} has no jobs waiting without a worker",
            Kind::Depth => "{$subject} is within its depth limit",
            Kind::UnreadableQueues => "the queues of the {$subject} connection can be read again",
            Kind::PoisonJob => "{$subject} has stopped killing workers",
            default => 'the store can be read again',
        };

        return new Alert(
            Kind::Recovery,
            $subject,
            "Recovered: {$title}",
            'The first alert was sent ' . Figures::seconds($seconds) . ' ago.',
            new AlertRecovered($kind, $subject, $seconds),
        );
    }
}
