<?php

declare(strict_types=1);

namespace QueenMonitor\Dashboard\Pages;

use Illuminate\Http\RedirectResponse;
use Illuminate\Http\Response;
use QueenMonitor\Dashboard\Screen;

/** One job's attempts, in order. */
final class Job
{
    public function __invoke(Screen $screen): Response|RedirectResponse
    {
        $id = trim($screen->address->get('id') ?? '');
        if ($id === '') {
            return new RedirectResponse($screen->address->to('failures'));
        }

        return $screen->show('job', ['id' => $id, 'story' => $screen->readings->job($id)]);
    }
}
