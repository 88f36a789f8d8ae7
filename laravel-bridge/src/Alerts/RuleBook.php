<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts;

use BackedEnum;
use Carbon\CarbonInterval;
use DateInterval;
use QueenMonitor\Alerts\Routes\Routes;
use QueenMonitor\Settings\Settings;
use QueenMonitor\Sources\Queues\Facts\Fault;
use QueenMonitor\Sources\Queues\Thresholds;
use UnitEnum;

/** The application's settings for alerts, as the judge takes them. The judge reads the rules, and names a wrong one. */
final readonly class RuleBook
{
    private const LIMITS = [
        'failures',
        'poison_crashes',
        'no_workers_seconds',
        'depth',
        'unreadable_seconds',
        'long_running_factor',
        'failure_percent',
        'slower_percent',
    ];

    public function __construct(
        private Settings $settings,
        private Thresholds $thresholds,
        private Routes $routes,
    ) {}

    /** @return array<string, mixed> */
    public function forJudge(): array
    {
        $limits = array_map(fn(string $name): int => $this->settings->int("alerts.{$name}"), self::LIMITS);
        $rules = [];
        foreach ((array) $this->settings->raw('alerts.rules') as $key => $rule) {
            $rules[] = [(string) $key, self::plain($rule)];
        }

        return [
            ...array_combine(self::LIMITS, $limits),
            'rules' => $rules,
            'waits' => $this->thresholds->inOrder(),
            'routes' => $this->routes->forJudge(),
            'problems' => $this->problems(),
            'counting' => $this->settings->bool('counting'),
            'throttle_seconds' => $this->settings->seconds('notifications.throttle_minutes'),
            'recovery' => $this->settings->bool('alerts.recovery'),
            'store' => $this->settings->bool('alerts.store'),
        ];
    }

    /** @return list<Fault> */
    private function problems(): array
    {
        $faults = [];
        foreach ($this->settings->problems('wait_threshold', 'alerts.', 'notifications.') as $problem) {
            $faults[] = new Fault(explode(' ', $problem)[0], $problem, 'Correct that variable.');
        }
        foreach ($this->routes->problems() as $name => $problem) {
            $faults[] = new Fault(
                "alerts.routes.{$name}",
                $problem,
                'Correct it, then try: php artisan queen:check --test',
            );
        }

        return [...$faults, ...$this->thresholds->problems()];
    }

    private static function plain(mixed $value): mixed
    {
        return match (true) {
            is_array($value) => array_map(self::plain(...), $value),
            $value instanceof BackedEnum => $value->value,
            $value instanceof UnitEnum => $value->name,
            $value instanceof DateInterval => (int) CarbonInterval::instance($value)->totalSeconds,
            is_float($value) && !is_finite($value) => 'never',
            is_scalar($value), $value === null => $value,
            default => get_debug_type($value),
        };
    }
}
