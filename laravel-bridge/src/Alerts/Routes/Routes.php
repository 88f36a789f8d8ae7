<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts\Routes;

use QueenMonitor\Native\Requests\AlertRoute;
use QueenMonitor\Settings\Settings;

/** Every way of telling that is set up, by name. */
final class Routes
{
    /** The routes that a variable sets up. They get whatever no rule sends elsewhere. */
    private const BUILT_IN = [
        'slack' => ['notifications.slack_webhook', 'QUEEN_NOTIFY_SLACK_WEBHOOK'],
        'webhook' => ['notifications.webhook', 'QUEEN_MONITOR_WEBHOOK'],
        'mail' => ['notifications.mail', 'QUEEN_NOTIFY_MAIL'],
    ];

    /** @var array<string, Route> */
    private array $routes;

    /** @var list<string> */
    private array $defaults = ['event'];

    /** @var array<string, string> */
    private array $unusable = [];

    /** @var list<array{string, string}> */
    private array $unset = [];

    public function __construct(Settings $settings, EventRoute $event)
    {
        $this->routes = ['event' => $event];
        foreach (self::BUILT_IN as $name => [$key, $variable]) {
            $this->add($name, [$name => $settings->string($key), 'default' => true], $variable);
        }
        foreach ((array) $settings->raw('alerts.routes') as $name => $config) {
            $setting = "The alert route [{$name}]";
            $types = is_array($config) ? array_intersect_key($config, [...self::BUILT_IN, 'channel' => []]) : [];
            if (is_numeric($name) || array_key_exists($name, $this->routes)) {
                $this->unusable[(string) $name] = "{$setting} needs a name of its own.";
            } elseif (count($types) !== 1) {
                $this->unusable[$name] = "{$setting} must be an array with one of `mail`, `slack`, `webhook` and `channel`.";
            } else {
                $this->add($name, (array) $config, $setting);
            }
        }
    }

    public function named(string $name): Route
    {
        return $this->routes[$name] ?? throw new RouteDown("There is no alert route [{$name}].");
    }

    /** @return list<string> */
    public function names(): array
    {
        return array_keys($this->routes);
    }

    /** @return list<string> */
    public function defaultNames(): array
    {
        return $this->defaults;
    }

    /** @return array<string, Route> */
    public function toPeople(): array
    {
        return array_diff_key($this->routes, ['event' => true]);
    }

    /** @return list<AlertRoute> */
    public function forJudge(): array
    {
        return array_map(
            fn(string $name): AlertRoute => new AlertRoute(name: $name, isDefault: in_array(
                $name,
                $this->defaults,
                true,
            )),
            array_keys($this->toPeople()),
        );
    }

    /** @return list<array{string, string}> Each route that has no address here, and what would give it one. */
    public function withoutAddress(): array
    {
        return array_values(array_filter(
            $this->unset,
            fn(array $own): bool => !array_key_exists($own[0], $this->routes),
        ));
    }

    /** @return array<string, string> By route. */
    public function problems(): array
    {
        return (
            array_filter(array_map(static fn(Route $route): ?string => $route->problem(), $this->routes))
            + $this->unusable
        );
    }

    /**
     * A route whose variable is unset in this environment is left out.
     *
     * @param array<array-key, mixed> $config
     */
    private function add(string $name, array $config, string $setting): void
    {
        $given = static fn(string $key): string => Settings::typed($config[$key] ?? null);
        $route = match (true) {
            $given('mail') !== '' => new MailRoute($config['mail'], $setting),
            $given('slack') !== '' => new SlackRoute(new Webhook($given('slack'), $setting)),
            $given('webhook') !== '' => new JsonRoute(
                new Webhook($given('webhook'), $setting, (array) ($config['headers'] ?? [])),
            ),
            $given('channel') !== '' => new ChannelRoute(
                $given('channel'),
                $config['to'] ?? null,
                $given('notification') ?: AlertNotification::class,
                $setting,
            ),
            default => null,
        };
        if ($route === null) {
            $isVariable = $setting === (self::BUILT_IN[$name][1] ?? null);
            $this->unset[] = [
                $name,
                $isVariable ? $setting : "the variable that alerts.routes.{$name} reads its address from",
            ];

            return;
        }
        $this->routes[$name] = $route;
        filter_var($given('default'), FILTER_VALIDATE_BOOL) && ($this->defaults[] = $name);
    }
}
