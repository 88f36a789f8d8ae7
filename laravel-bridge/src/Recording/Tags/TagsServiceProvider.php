<?php

declare(strict_types=1);

namespace QueenMonitor\Recording\Tags;

use Illuminate\Queue\Queue;
use Illuminate\Support\ServiceProvider;
use QueenMonitor\Native\FaultLog;
use QueenMonitor\Recording\PayloadHooks;
use QueenMonitor\Settings\Settings;
use QueenMonitor\Version\ExtensionVersion;
use Throwable;

final class TagsServiceProvider extends ServiceProvider
{
    public function boot(): void
    {
        $this->callAfterResolving('queue', $this->installHook(...));
        // Once more, to come after the hooks of other packages: Laravel lets a later hook overwrite `tags`.
        $this->app->booted(function (): void {
            if ($this->app->resolved('queue')) {
                $this->installHook();
            }
        });
    }

    private function installHook(): void
    {
        try {
            PayloadHooks::remove(PayloadHook::class);

            if ($this->app->make(Settings::class)->bool('tags.enabled') && ExtensionVersion::fits()) {
                Queue::createPayloadUsing($this->app->make(PayloadHook::class));
            }
        } catch (Throwable $fault) {
            $this->app->make(FaultLog::class)->report($fault);
        }
    }
}
