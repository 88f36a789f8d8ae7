<?php

declare(strict_types=1);

namespace QueenMonitor\Dashboard\Pages;

use Illuminate\Http\Response;
use QueenMonitor\Dashboard\Screen;
use QueenMonitor\Doctor\Doctor;

final class Health
{
    public function __invoke(Screen $screen, Doctor $doctor): Response
    {
        $findings = ['error' => [], 'warning' => [], 'advice' => [], 'ok' => []];
        foreach ($doctor->findings() as $finding) {
            $findings[$finding->level->value][] = $finding;
        }

        return $screen->show('health', ['findings' => $findings, 'settings' => $screen->settings->inForce()]);
    }
}
