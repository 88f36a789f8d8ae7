<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts\Delivery;

use QueenMonitor\Alerts\Alert;
use QueenMonitor\Alerts\Routes\RouteDown;
use QueenMonitor\Alerts\Routes\Routes;
use QueenMonitor\Alerts\SharedState;
use QueenMonitor\Native\Answers\AlertMessage;
use QueenMonitor\Native\Answers\KeptState;
use QueenMonitor\Native\Answers\Receipt;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Requests\KnownState;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Text\Mask;
use Throwable;

/** Sends one route's messages in turn, in this process, and records what was sent. */
final readonly class Courier
{
    public function __construct(
        private Routes $routes,
        private Reports $reports,
    ) {}

    /**
     * @param list<AlertMessage> $messages
     * @return iterable<int, Outcome>
     */
    public function send(array $messages): iterable
    {
        $down = null;
        foreach ($messages as $message) {
            $fault = $down;
            try {
                if ($down === null) {
                    $this->routes->named($message->route)->send(Alert::of($message));
                }
            } catch (Throwable $fault) {
                $down = $fault instanceof RouteDown ? $fault : null;
            }
            $error = $fault === null ? null : self::inWords($fault);

            yield new Outcome($message, $error, $down?->retryAfterSeconds);
        }
    }

    /**
     * It may be repeated. What is never recorded is sent again once its claim has run out.
     *
     * @param list<Outcome> $outcomes
     */
    public function record(array $outcomes, SharedState $state): void
    {
        $claimed = array_filter($outcomes, static fn(Outcome $outcome): bool => $outcome->message->receipt->run !== '');
        $receipts = array_map(static fn(Outcome $outcome): Receipt => $outcome->receipt(), array_values($claimed));
        try {
            if ($receipts !== []) {
                $state->change(fn(KnownState $known): KeptState => $this->reports->settle($known, $receipts));
            }
        } catch (Unavailable) {
            // A child process may lack an extension that its parent was given with -d. The parent records it then.
            return;
        }
    }

    private static function inWords(Throwable $fault): string
    {
        return $fault->getMessage() === '' ? $fault::class : Mask::message($fault->getMessage());
    }
}
