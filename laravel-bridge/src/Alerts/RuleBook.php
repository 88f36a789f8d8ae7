<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts;

use BackedEnum;
use Carbon\CarbonInterval;
use DateInterval;
use Illuminate\Support\Carbon;
use QueenMonitor\Alerts\Routes\Routes;
use QueenMonitor\Native\Requests\AlertConfig;
use QueenMonitor\Native\Requests\Fault;
use QueenMonitor\Native\Requests\Zone;
use QueenMonitor\Settings\Schema;
use QueenMonitor\Settings\Settings;
use QueenMonitor\Sources\Queues\Thresholds;
use UnitEnum;

/** The application's settings for alerts, as the judge takes them. The judge reads the rules, and names a wrong one. */
final readonly class RuleBook
{
    public function __construct(
        private Settings $settings,
        private Thresholds $thresholds,
        private Routes $routes,
    ) {}

    public function forJudge(): AlertConfig
    {
        $limits = [];
        foreach (array_keys(Schema::SETTINGS) as $key) {
            $limit = str_starts_with($key, 'alerts.') ? $this->settings->number($key) : null;
            if ($limit !== null) {
                $limits[substr($key, strlen('alerts.'))] = $limit;
            }
        }
        $rules = [];
        foreach ((array) $this->settings->raw('alerts.rules') as $key => $rule) {
            $rules[] = [(string) $key, self::plain($rule)];
        }

        return new AlertConfig(
            rules: $rules,
            waits: $this->thresholds->inOrder(),
            routes: $this->routes->forJudge(),
            unsetRoutes: $this->routes->withoutAddress(),
            problems: $this->problems(),
            counting: $this->settings->bool('counting'),
            throttleSeconds: $this->settings->seconds('notifications.throttle_minutes'),
            recovery: $this->settings->bool('alerts.recovery'),
            limits: $limits,
            zone: new Zone(date_default_timezone_get(), Carbon::now()->getOffset()),
        );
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
