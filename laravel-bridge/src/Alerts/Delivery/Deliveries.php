<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts\Delivery;

use QueenMonitor\Alerts\SharedState;
use QueenMonitor\Native\Answers\AlertMessage;

/** Sends by all routes at once: listeners in this process, and each other route in one of its own. */
final readonly class Deliveries
{
    public function __construct(
        private Courier $courier,
    ) {}

    /**
     * @param list<AlertMessage> $messages
     * @return list<Outcome>
     */
    public function send(array $messages, SharedState $state): array
    {
        $byRoute = [];
        foreach ($messages as $message) {
            $byRoute[$message->route][] = $message;
        }
        $processes = [];
        foreach (array_diff_key($byRoute, ['event' => []]) as $route => $own) {
            $processes[$route] = RouteProcess::start($own, $state);
        }

        $outcomes = [];
        foreach ($byRoute as $route => $own) {
            $sent = ($processes[$route] ?? null)?->wait() ?? iterator_to_array($this->courier->send($own), false);
            // Also after a process has recorded them itself: those write their copies of the state in no set order.
            $this->courier->record($sent, $state);
            array_push($outcomes, ...$sent);
        }

        return $outcomes;
    }
}
