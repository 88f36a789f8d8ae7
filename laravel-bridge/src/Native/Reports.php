<?php

declare(strict_types=1);

namespace QueenMonitor\Native;

use QueenMonitor\Native\Requests\RefreshRequest;
use QueenMonitor\Native\Requests\TypedRequests;

/** Asks the extension. Make one for each command or request: it brings the numbers up to date once. */
final class Reports
{
    use TypedRequests;

    private bool $isConfigured = false;

    /** @var list<string>|Unavailable|null */
    private array|Unavailable|null $refreshed = null;

    public function __construct(
        private readonly Channel $channel,
    ) {}

    /**
     * @template T
     * @param Request<T> $request
     * @return T
     * @throws Unavailable
     */
    public function ask(Request $request): mixed
    {
        return $request->answer($this->text($request));
    }

    /**
     * The answer as its JSON has it, for a command's `--json`.
     *
     * @param Request<object> $request
     * @return array<string, mixed>
     * @throws Unavailable
     */
    public function json(Request $request): array
    {
        return Request::decode($this->text($request));
    }

    /**
     * @param Request<mixed> $request
     * @throws Unavailable
     */
    public function text(Request $request): string
    {
        if (!$this->isConfigured) {
            $this->channel->open();
            $this->isConfigured = true;
        }
        if (in_array($request->needs(), [Needs::Figures, Needs::FiguresIfAny], true)) {
            $this->refreshOnce();
            if ($this->refreshed instanceof Unavailable && $request->needs() === Needs::Figures) {
                throw $this->refreshed;
            }
        }

        return $this->channel->send($request);
    }

    /** @return list<string> Faults that left the numbers readable, but perhaps incomplete. */
    public function warnings(): array
    {
        return is_array($this->refreshed) ? $this->refreshed : [];
    }

    private function refreshOnce(): void
    {
        if ($this->refreshed === null) {
            try {
                $this->refreshed = $this->ask(new RefreshRequest())->warnings;
            } catch (Unavailable $unavailable) {
                // The fault is remembered, or a page would wait for a hanging store once for each report.
                $this->refreshed = $unavailable;
            }
        }
    }
}
