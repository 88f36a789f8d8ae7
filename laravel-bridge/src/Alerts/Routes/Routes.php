<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts\Routes;

final readonly class Routes
{
    public function __construct(
        private EventRoute $event,
        private SlackRoute $slack,
        private MailRoute $mail,
    ) {}

    /** @return list<Route> Mail is last, because a mail server can keep a sender waiting longest. */
    public function configured(): array
    {
        return array_values(array_filter(
            [$this->event, $this->slack, $this->mail],
            static fn(Route $route): bool => $route->isConfigured(),
        ));
    }

    /** @return list<Route> */
    public function toPeople(): array
    {
        return array_values(array_filter($this->configured(), fn(Route $route): bool => $route !== $this->event));
    }

    /** @return list<string> */
    public function problems(): array
    {
        return array_values(array_filter(array_map(
            static fn(Route $route): ?string => $route->problem(),
            $this->configured(),
        )));
    }
}
