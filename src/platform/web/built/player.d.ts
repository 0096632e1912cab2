/* tslint:disable */
/* eslint-disable */

export class Page {
    free(): void;
    [Symbol.dispose](): void;
    /**
     * The x and y at which typed text would show, if any is wanted now.
     */
    caret(): Int32Array | undefined;
    /**
     * A page that the browser had put away has heard nothing of other tabs.
     */
    come_back(): void;
    follow_other_tabs(): void;
    /**
     * How many frames have run.
     */
    frame(): number;
    has_studio(): boolean;
    /**
     * A hidden tab may be closed without another word.
     */
    hide(): void;
    /**
     * Returns whether the key was taken, so that the browser should do nothing with it.
     */
    key_down(code: string, meaning: string, modifiers: number, is_repeat: boolean): boolean;
    key_up(code: string): void;
    leave(): void;
    /**
     * The browser takes Esc to leave full screen, so a player who wanted the menu gets it now.
     */
    leave_full_screen(): void;
    lose_focus(): void;
    /**
     * With no package, the page is the whole console.
     */
    constructor(host: any, _package: Uint8Array | number[]);
    paste(text: string): void;
    pointer_down(button: number, modifiers: number): void;
    pointer_move(x: number, y: number): void;
    pointer_up(button: number): void;
    /**
     * Runs what is due, and draws on a canvas of so many of the display's pixels.
     */
    refresh(width: number, height: number, pixel_ratio: number): void;
    renew_claims(): void;
    set_pads(buttons: number, axes: Float32Array | number[]): void;
    set_soft_keyboard(is_shown: boolean): void;
    /**
     * The title, if it has changed since the last call.
     */
    take_title(): string | undefined;
    /**
     * The upper text screen.
     */
    text(): string;
    type_text(text: string): void;
    /**
     * Returns whether the wheel was taken. A game leaves it to the page that it is framed in.
     */
    wheel(notches: number, modifiers: number): boolean;
}

/**
 * A line for each part of the console, for each replay in a zip, and for each file in its `programs/`.
 */
export function digest(cases: Uint8Array | number[]): string;

export type InitInput = RequestInfo | URL | Response | BufferSource | WebAssembly.Module;

export interface InitOutput {
    readonly memory: WebAssembly.Memory;
    readonly __wbg_page_free: (a: number, b: number) => void;
    readonly digest: (a: number, b: number) => [number, number];
    readonly page_caret: (a: number) => [number, number];
    readonly page_come_back: (a: number) => void;
    readonly page_follow_other_tabs: (a: number) => void;
    readonly page_frame: (a: number) => number;
    readonly page_has_studio: (a: number) => number;
    readonly page_hide: (a: number) => void;
    readonly page_key_down: (a: number, b: number, c: number, d: number, e: number, f: number, g: number) => number;
    readonly page_key_up: (a: number, b: number, c: number) => void;
    readonly page_leave: (a: number) => void;
    readonly page_leave_full_screen: (a: number) => void;
    readonly page_lose_focus: (a: number) => void;
    readonly page_new: (a: any, b: number, c: number) => [number, number, number];
    readonly page_paste: (a: number, b: number, c: number) => void;
    readonly page_pointer_down: (a: number, b: number, c: number) => void;
    readonly page_pointer_move: (a: number, b: number, c: number) => void;
    readonly page_pointer_up: (a: number, b: number) => void;
    readonly page_refresh: (a: number, b: number, c: number, d: number) => void;
    readonly page_renew_claims: (a: number) => void;
    readonly page_set_pads: (a: number, b: number, c: number, d: number) => void;
    readonly page_set_soft_keyboard: (a: number, b: number) => void;
    readonly page_take_title: (a: number) => [number, number];
    readonly page_text: (a: number) => [number, number];
    readonly page_type_text: (a: number, b: number, c: number) => void;
    readonly page_wheel: (a: number, b: number, c: number) => number;
    readonly __wbindgen_malloc: (a: number, b: number) => number;
    readonly __wbindgen_realloc: (a: number, b: number, c: number, d: number) => number;
    readonly __wbindgen_free: (a: number, b: number, c: number) => void;
    readonly __externref_table_alloc: () => number;
    readonly __wbindgen_externrefs: WebAssembly.Table;
    readonly __externref_drop_slice: (a: number, b: number) => void;
    readonly __externref_table_dealloc: (a: number) => void;
    readonly __wbindgen_start: () => void;
}

export type SyncInitInput = BufferSource | WebAssembly.Module;

/**
 * Instantiates the given `module`, which can either be bytes or
 * a precompiled `WebAssembly.Module`.
 *
 * @param {{ module: SyncInitInput }} module - Passing `SyncInitInput` directly is deprecated.
 *
 * @returns {InitOutput}
 */
export function initSync(module: { module: SyncInitInput } | SyncInitInput): InitOutput;

/**
 * If `module_or_path` is {RequestInfo} or {URL}, makes a request and
 * for everything else, calls `WebAssembly.instantiate` directly.
 *
 * @param {{ module_or_path: InitInput | Promise<InitInput> }} module_or_path - Passing `InitInput` directly is deprecated.
 *
 * @returns {Promise<InitOutput>}
 */
export default function __wbg_init (module_or_path: { module_or_path: InitInput | Promise<InitInput> } | InitInput | Promise<InitInput>): Promise<InitOutput>;
