<?php

declare(strict_types=1);

use Illuminate\Support\Facades\Route;
use QueenMonitor\Http\Dashboard\Assets;
use QueenMonitor\Http\Dashboard\Pages;
use QueenMonitor\Http\Middleware\AuthorizeChanges;

// Class names, tags and job ids go in the query, never the path: web servers rewrite slashes and dots there.
Route::get('/', Pages\Overview::class)->name('overview');
Route::get('alerts', Pages\Alerts::class)->name('alerts');
foreach (['acknowledge', 'close', 'silence', 'unsilence'] as $change) {
    Route::post("alerts/{$change}", [Pages\AlertChanges::class, $change])
        ->middleware(AuthorizeChanges::class)
        ->name("alerts.{$change}");
}
Route::get('jobs', Pages\Jobs::class)->name('jobs');
Route::get('jobs/class', Pages\JobClass::class)->name('class');
Route::get('history', Pages\History::class)->name('history');
Route::get('history/job', Pages\Job::class)->name('history.job');
Route::get('tags', [Pages\Tags::class, 'show'])->name('tags');
Route::post('tags', [Pages\Tags::class, 'add'])->name('tags.add');
Route::post('tags/remove', [Pages\Tags::class, 'remove'])->name('tags.remove');
Route::get('failures', Pages\Failures::class)->name('failures');
Route::get('failures/job', Pages\Job::class)->name('job');
Route::get('failed', [Pages\Failed::class, 'list'])->name('failed');
Route::get('locks', [Pages\LockPages::class, 'list'])->name('locks');
Route::get('queue', [Pages\Queue::class, 'show'])->name('queue');
Route::get('batches', [Pages\BatchPages::class, 'list'])->name('batches');
Route::get('batches/batch', [Pages\BatchPages::class, 'show'])->name('batch');
Route::get('actions', [Pages\Actions::class, 'list'])->name('actions');
Route::get('actions/action', [Pages\Actions::class, 'show'])->name('action');
Route::middleware(AuthorizeChanges::class)->group(static function (): void {
    Route::get('failed/confirm', [Pages\Failed::class, 'confirm'])->name('failed.confirm');
    Route::get('failed/arguments', [Pages\Failed::class, 'arguments'])->name('failed.arguments');
    Route::post('failed/retry', [Pages\FailedChanges::class, 'retry'])->name('failed.retry');
    Route::post('failed/discard', [Pages\FailedChanges::class, 'discard'])->name('failed.discard');
    Route::get('locks/confirm', [Pages\LockPages::class, 'confirm'])->name('locks.confirm');
    Route::post('locks/release', [Pages\LockPages::class, 'release'])->name('locks.release');
    Route::post('queue/pause', [Pages\Queue::class, 'pause'])->name('queue.pause');
    Route::post('queue/resume', [Pages\Queue::class, 'resume'])->name('queue.resume');
    Route::post('batches/cancel', [Pages\BatchPages::class, 'cancel'])->name('batches.cancel');
    Route::post('actions/stop', [Pages\Actions::class, 'stop'])->name('actions.stop');
    Route::post('workers/restart', [Pages\Workers::class, 'restart'])->name('workers.restart');
});
Route::get('workers', Pages\Workers::class)->name('workers');
Route::get('health', Pages\Health::class)->name('health');
Route::get('assets/{name}', Assets::class)->name('asset');
