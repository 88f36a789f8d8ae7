<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts;

use Closure;
use QueenMonitor\Native\Answers\KeptState;
use QueenMonitor\Native\Requests\KnownState;
use QueenMonitor\Native\Unavailable;

/** Hands the extension the copies of the alerts' state with each request, and keeps the new one. Make one for each run. */
final class SharedState
{
    private const CLAIM_SECONDS = 5;

    private const MAX_TRIES = 100;

    /** Once it is set, the store is not waited for again. */
    public ?string $storeError = null;

    public function __construct(
        private readonly StateCopies $copies,
    ) {}

    /**
     * @template T
     * @param Closure(KnownState): T $ask
     * @return T
     * @throws Unavailable
     */
    public function read(Closure $ask): mixed
    {
        $copies = $this->copies->read();
        try {
            return $ask(new KnownState($copies, $this->storeError));
        } catch (Unavailable $fault) {
            if ($fault->kind !== 'unreachable' || $this->storeError !== null) {
                throw $fault;
            }
        }

        // Its server had already hung under a queue or the cache, so the extension was not asked.
        return $ask(new KnownState($copies, $this->storeError = $fault->getMessage()));
    }

    /**
     * The store decides between hosts. While it is down the cache does: a change counts if it can claim its revision.
     *
     * @template T of object
     * @param Closure(KnownState): T $ask Its answer is a `KeptState`, or has one as `kept`.
     * @return T
     * @throws Unavailable
     */
    public function change(Closure $ask): object
    {
        $tries = 0;
        do {
            usleep($tries++ === 0 ? 0 : random_int(20_000, 120_000));
            $answer = $this->read($ask);
            /** @var KeptState $kept */
            $kept = get_object_vars($answer)['kept'] ?? $answer;
            // Names are reused, because file and database caches keep an expired key until it is read.
            $name = (string) ($kept->revision % 256);
        } while (
            $kept->storeError !== null
            && $tries < self::MAX_TRIES
            && !$this->copies->claim($name, self::CLAIM_SECONDS)
        );
        $this->copies->write($kept->copy);

        return $answer;
    }
}
